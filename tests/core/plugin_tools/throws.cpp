#include <tagline/plugin.hpp>

class Throws final : public tagline::WordFeature {
 public:
  static constexpr tagline::About about{"faulty", "1.0", "Throws on every word"};

  void describe(std::string_view /*word*/, tagline::Attributes& /*out*/) const override {
    throw std::out_of_range("the lexicon is empty");
  }
};

TAGLINE_PLUGIN(Throws)

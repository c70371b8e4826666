#include <tagline/plugin.hpp>

// Marks words that end in a suffix of respect, such as Hindi "ji".
class Honorific final : public tagline::WordFeature {
 public:
  static constexpr tagline::About about{"honorific", "1.0", "Marks words with a suffix of respect"};
  static constexpr tagline::Option<std::string> suffix{"suffix", "The ending to look for"};
  static constexpr auto options = std::tuple{suffix};

  explicit Honorific(const tagline::Config& config) : suffix_(config[suffix]) {}

  void describe(std::string_view word, tagline::Attributes& out) const override {
    if (word.ends_with(suffix_)) out.add("honorific");
  }

 private:
  std::string suffix_;
};

TAGLINE_PLUGIN(Honorific)

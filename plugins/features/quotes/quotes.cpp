#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

// Normal forms fold every double quote to one mark, and a window of words cannot tell whether that
// opens or closes. Its place among the sentence's other quotes nearly always can.
class Quotes final : public Stage {
 public:
  static constexpr About about{"quotes", "1.0", "Says whether a quotation mark opens or closes"};

  explicit Quotes(const Config& config)
      : words_(config.reads("word")), roles_(config.writes(Kind::attributes)) {}

  void run(const Batch& batch, Output& out) const override {
    const Layer words = batch[words_];
    Attributes roles;
    const Symbol opens = roles.symbol("opens");
    const Symbol closes = roles.symbol("closes");
    const Symbol unpaired = roles.symbol("unpaired");
    for (const auto sentence : batch.view().sequences()) {
      const Indices units = batch.view().sequence(sentence);
      std::uint32_t count = 0;
      for (const auto unit : units) count += words.text(unit) == "\"" ? 1 : 0;
      std::uint32_t seen = 0;
      for (const auto unit : units) {
        if (count > 0 && words.text(unit) == "\"") {
          ++seen;
          roles.add(seen % 2 == 0 ? closes : seen < count ? opens : unpaired);
        }
        roles.end_unit();
      }
    }
    out.write(roles_, roles);
  }

 private:
  Reads words_;
  Writes roles_;
};

}  // namespace

TAGLINE_PLUGIN(Quotes)

#include <tagline/plugin.hpp>
#include <tagline/text/normal_form.hpp>

#include "rule_set.hpp"

namespace tagline::tokenizer {
namespace {

class IcuTokenizer final : public Tokenizer, public LearnsFromText, public Inspectable {
 public:
  static constexpr About about{"icu-tokenizer", "1.0",
                               "Splits raw text into sentences and words, and normalises words"};
  static constexpr bool is_default = true;
  static constexpr auto options = RuleSet::options;

  explicit IcuTokenizer(const Config& config) : rules_(config) {}

  void train(const Training& training, BlobWriter& blob) const override {
    Habits(written(training.batch())).save(blob);
  }
  void load(BlobReader& blob) override { rules_.follow(Habits(blob)); }
  void inspect(std::uint32_t /*top*/, Report& report) const override { rules_.inspect(report); }

  void cut(std::string_view text, Sentences& out, Scratch scratch) const override {
    auto& splitter = scratch.get<std::unique_ptr<TextSplitter>>();
    if (!splitter) splitter = rules_.make_splitter();
    splitter->split(text, rules_.tokenization(), [&](std::span<Range> tokens) { out.add(tokens); });
  }

  void normalise(std::string_view word, Labels& out) const override {
    std::string buffer;
    out.add(tagline::text::normal_form(word, buffer));
  }

 private:
  RuleSet rules_;
};

}  // namespace
}  // namespace tagline::tokenizer

TAGLINE_PLUGIN(tagline::tokenizer::IcuTokenizer)

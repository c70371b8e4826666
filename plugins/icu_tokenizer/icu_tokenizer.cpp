#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <memory>
#include <tagline/plugin.hpp>

#include "normal_form.hpp"

namespace {

using namespace tagline;

class IcuTokenizer final : public Tokenizer {
 public:
  static constexpr About about{"icu-tokenizer", "1.0",
                               "Cuts raw text into sentences and words, and normalises words"};
  static constexpr Option<std::optional<std::string>> locale{
      "locale", "The ICU locale, if it is not the pipeline's language"};
  static constexpr auto options = std::tuple{locale};

  explicit IcuTokenizer(const Config& config)
      : locale_(config[locale].value_or(std::string(config.language())).c_str()) {}

  void cut(std::string_view text, Sentences& out, Scratch scratch) const override {
    auto& breaks = scratch.get<Breaks>(locale_);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer source(utext_openUTF8(nullptr, text.data(), text.size(), &status));
    breaks.words->setText(source.getAlias(), status);
    std::vector<Range> tokens;
    std::uint32_t begin = 0;
    for (int end = breaks.words->next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaks.words->next()) {
      if (u_isUWhiteSpace(utext_char32At(source.getAlias(), begin))) continue;
      tokens.push_back({begin, static_cast<std::uint32_t>(end)});
      const auto token = text.substr(begin, end - begin);
      if (token == "." || token == "?" || token == "!" || token == "।") {
        out.add(tokens);
        tokens.clear();
      }
    }
    if (!tokens.empty()) out.add(tokens);
  }

  void normalise(std::string_view word, Labels& out) const override {
    std::string buffer;
    out.add(tokenizer::normal_form(word, buffer));
  }

 private:
  struct Breaks {
    explicit Breaks(const icu::Locale& where) {
      UErrorCode status = U_ZERO_ERROR;
      words.reset(icu::BreakIterator::createWordInstance(where, status));
      if (U_FAILURE(status)) throw Error(u_errorName(status));
    }
    std::unique_ptr<icu::BreakIterator> words;
  };

  icu::Locale locale_;
};

}  // namespace

TAGLINE_PLUGIN(IcuTokenizer)

#include <unicode/locid.h>

#include <algorithm>
#include <tagline/plugin.hpp>
#include <tagline/text/normal_form.hpp>

#include "rules.hpp"
#include "text_splitter.hpp"

namespace tagline::tokenizer {
namespace {

bool is_known_language(std::string_view code) {
  for (const auto* known = icu::Locale::getISOLanguages(); *known != nullptr; ++known) {
    if (code == *known) return true;
  }
  return code.empty();  // as ICU gives "und"
}

// ICU takes any string for a locale and falls back in silence, which would hide a misspelling.
icu::Locale parse_locale(const std::string& name, const tagline_value* place) {
  std::string tag = name.substr(0, name.find('@'));
  std::ranges::replace(tag, '_', '-');
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale = icu::Locale::forLanguageTag(tag, status);
  locale.canonicalize(status);
  const bool is_known_script =
      *locale.getScript() == '\0' ||
      u_getPropertyValueEnum(UCHAR_SCRIPT, locale.getScript()) != UCHAR_INVALID_CODE;
  if (U_FAILURE(status) || !is_known_language(locale.getLanguage()) || !is_known_script) {
    throw Error((place != nullptr ? "locale '" : "the pipeline's language '") + name +
                    "' is unknown to ICU; write a code such as 'en', 'hi' or 'pt-BR', or 'und' "
                    "for any language",
                place);
  }
  return locale;
}

class IcuTokenizer final : public Tokenizer {
 public:
  using List = Option<std::vector<std::string>>;

  static constexpr About about{"icu-tokenizer", "1.0",
                               "Splits raw text into sentences and words, and normalises words"};
  static constexpr bool is_default = true;
  static constexpr Option<std::optional<std::string>> locale{
      "locale", "The ICU locale, if it is not the pipeline's language"};
  static constexpr List abbreviations{"abbreviations",
                                      "More words that keep their period, such as 'approx.'"};
  static constexpr List clitics{"clitics", "More word parts to split off, such as n't or l'"};
  static constexpr List special_cases{
      "special_cases", "Strings to keep whole, or to split where a space is, such as 'gon na'"};
  static constexpr Option<std::optional<bool>> split_hyphens{
      "split_hyphens", "Split 'well-known' in three; by default as the language's treebanks do"};
  static constexpr auto tokens =
      Option<std::string>{"tokens", "What a token is; 'whitespace' splits there alone", "words"}
          .one_of("words|characters|whitespace");
  static constexpr Option<std::optional<std::string>> token_pattern{
      "token_pattern", "A regular expression whose matches are the tokens"};
  static constexpr auto sequences =
      Option<std::string>{"sequences", "What is labelled as one sequence", "sentences"}.one_of(
          "sentences|lines|texts");
  static constexpr auto options =
      std::tuple{locale,        abbreviations, clitics,       special_cases,
                 split_hyphens, tokens,        token_pattern, sequences};

  explicit IcuTokenizer(const Config& config)
      : locale_(parse_locale(config[locale].value_or(std::string(config.language())),
                             config.place(locale))),
        rules_(locale_.getLanguage(), user_rules(config)),
        tokenization_(tokenization(config)) {
    const auto source = config[token_pattern];
    if (!source) return;
    if (tokenization_.tokens != TokenUnit::words) {
      throw Error("'token_pattern' and 'tokens: " + config[tokens] +
                      "' both say what a token is; remove one",
                  config.place(token_pattern));
    }
    pattern_ = std::make_unique<TokenPattern>(*source, config.place(token_pattern));
  }

  void cut(std::string_view text, Sentences& out, Scratch scratch) const override {
    scratch.get<TextSplitter>(locale_, rules_, pattern_.get()).split(text, tokenization_, out);
  }

  void normalise(std::string_view word, Labels& out) const override {
    std::string buffer;
    out.add(tagline::text::normal_form(word, buffer));
  }

 private:
  static Tokenization tokenization(const Config& config) {
    Tokenization how;
    if (config[tokens] == "characters") how.tokens = TokenUnit::characters;
    if (config[tokens] == "whitespace") how.tokens = TokenUnit::whitespace;
    if (config[sequences] == "lines") how.sequences = SequenceUnit::lines;
    if (config[sequences] == "texts") how.sequences = SequenceUnit::texts;
    return how;
  }

  static UserRules user_rules(const Config& config) {
    const auto is_word = [](Text entry) {
      return entry.size() > 0 &&
             entry.skip(0, [](Character c) { return !c.is_space(); }) == entry.size();
    };
    const auto is_abbreviation = [&](Text entry) {
      return is_word(entry) && entry.size() > 1 && entry.from(0).ends_with('.');
    };
    const auto has_token = [](Text entry) { return entry.skip(0, Class::space) < entry.size(); };
    return {
        entries(config, abbreviations, is_abbreviation, "one word and its period, as 'approx.'"),
        entries(config, clitics, is_word, "a part of one word, as n't"),
        entries(config, special_cases, has_token, "the tokens that you want, as 'gon na'"),
        config[split_hyphens]};
  }

  template <class Test>
  static std::vector<std::string> entries(const Config& config, const List& list, Test is_valid,
                                          const char* form) {
    constexpr std::size_t max_bytes = 200;  // each token may be compared with this many bytes
    auto all = config[list];
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].size() > max_bytes) {
        throw Error(std::string("an entry of '") + list.name() + "' is over " +
                        std::to_string(max_bytes) + " bytes long; write " + form,
                    config.place(list, i));
      }
      if (!is_valid(Text(all[i]))) {
        throw Error("'" + all[i] + "' cannot be in '" + list.name() + "'; write " + form,
                    config.place(list, i));
      }
    }
    return all;
  }

  icu::Locale locale_;
  Rules rules_;
  Tokenization tokenization_;
  std::unique_ptr<TokenPattern> pattern_;
};

}  // namespace
}  // namespace tagline::tokenizer

TAGLINE_PLUGIN(tagline::tokenizer::IcuTokenizer)

#include <unicode/locid.h>

#include <algorithm>
#include <array>
#include <tagline/plugin.hpp>
#include <tagline/text/normal_form.hpp>

#include "rules.hpp"
#include "text_splitter.hpp"
#include "tokenization_survey.hpp"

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

class IcuTokenizer final : public Tokenizer, public LearnsFromText, public Inspectable {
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
      "split_hyphens",
      "Split 'well-known' in three; by default as the training data, or else the language's "
      "treebanks, do"};
  static constexpr auto tokens =
      Option<std::string>{"tokens", "What a token is; 'auto' follows the training data", "auto"}
          .one_of("auto|words|characters|whitespace");
  static constexpr Option<std::optional<std::string>> token_pattern{
      "token_pattern", "A regular expression whose matches are the tokens"};
  static constexpr auto sequences =
      Option<std::string>{
          "sequences", "What is labelled as one sequence; 'auto' follows the training data", "auto"}
          .one_of("auto|sentences|lines|texts");
  static constexpr auto options =
      std::tuple{locale,        abbreviations, clitics,       special_cases,
                 split_hyphens, tokens,        token_pattern, sequences};

  explicit IcuTokenizer(const Config& config)
      : locale_(parse_locale(config[locale].value_or(std::string(config.language())),
                             config.place(locale))),
        user_rules_(user_rules(config)),
        rules_(locale_.getLanguage(), user_rules_),
        tokens_(choice<TokenUnit>(token_names, config[tokens])),
        sequences_(choice<SequenceUnit>(sequence_names, config[sequences])) {
    choose({});
    const auto source = config[token_pattern];
    if (!source) return;
    if (tokens_.value_or(TokenUnit::words) != TokenUnit::words) {
      throw Error("'token_pattern' and 'tokens: " + config[tokens] +
                      "' both say what a token is; remove one",
                  config.place(token_pattern));
    }
    pattern_ = std::make_unique<TokenPattern>(*source, config.place(token_pattern));
    tokens_ = TokenUnit::words;
  }

  void train(const Training& training, BlobWriter& blob) const override {
    const Layer words = written(training.batch());
    const Indices all = words.view().sequences();
    // A sample from all over the corpus tells as much as the whole.
    const std::uint32_t step = 1 + words.view().unit_count() / max_surveyed_tokens;
    TokenizationSurvey survey;
    std::vector<std::string_view> sentence;
    for (std::size_t sequence = 0; sequence < all.size(); sequence += step) {
      sentence.clear();
      for (const auto unit : words.view().sequence(sequence)) sentence.push_back(words.text(unit));
      survey.add(sentence);
    }
    const Tokenization found = infer_tokenization(survey.counts());
    blob.value(found.tokens);
    blob.value(found.sequences);
    blob.value<std::uint8_t>(infer_marks_apart(survey.counts()) ? 1 : 0);
    const auto splits = infer_split_hyphens(survey.counts());
    blob.value(!splits ? Hyphens::unknown : *splits ? Hyphens::split : Hyphens::kept);
  }

  void load(BlobReader& blob) override {
    const Tokenization found{blob.value<TokenUnit>(), blob.value<SequenceUnit>()};
    BlobReader::require(static_cast<std::size_t>(found.tokens) < token_names.size() &&
                        static_cast<std::size_t>(found.sequences) < sequence_names.size());
    choose(found);
    has_seen_data_ = true;
    // Prose is left to the rules, as a small corpus may have no "don't" or "Dr." by chance.
    const bool are_marks_apart = blob.value<std::uint8_t>() != 0;
    if (are_marks_apart && !tokens_ &&
        tokenization_ == Tokenization{.sequences = SequenceUnit::texts}) {
      pattern_ = std::make_unique<TokenPattern>(R"(\w+|\S)", nullptr);
    }
    const auto hyphens = blob.value<Hyphens>();
    if (user_rules_.split_hyphens || hyphens == Hyphens::unknown) return;
    has_learnt_hyphens_ = true;
    user_rules_.split_hyphens = hyphens == Hyphens::split;
    rules_ = Rules(locale_.getLanguage(), user_rules_);
  }

  void inspect(std::uint32_t /*top*/, Report& report) const override {
    const auto show = [&](std::string_view what, std::string_view name, bool is_given) {
      const char* why = is_given         ? "as the pipeline says"
                        : has_seen_data_ ? "as in the training data"
                                         : "by default";
      report.text(std::string(what) + ": " + std::string(name) + ", " + why + "\n");
      report.number({what, name}, 1);
    };
    show("tokens",
         pattern_ ? "pattern" : token_names[static_cast<std::size_t>(tokenization_.tokens)],
         tokens_.has_value());
    show("sequences", sequence_names[static_cast<std::size_t>(tokenization_.sequences)],
         sequences_.has_value());
    if (user_rules_.split_hyphens && tokenization_.tokens == TokenUnit::words && !pattern_) {
      show("hyphens", *user_rules_.split_hyphens ? "split" : "kept", !has_learnt_hyphens_);
    }
  }

  void cut(std::string_view text, Sentences& out, Scratch scratch) const override {
    scratch.get<TextSplitter>(locale_, rules_, pattern_.get()).split(text, tokenization_, out);
  }

  void normalise(std::string_view word, Labels& out) const override {
    std::string buffer;
    out.add(tagline::text::normal_form(word, buffer));
  }

 private:
  enum class Hyphens : std::uint8_t { unknown, split, kept };

  static constexpr std::uint32_t max_surveyed_tokens = 20'000;
  // In the order of their enumerations.
  static constexpr std::array<std::string_view, 3> token_names{"words", "characters", "whitespace"};
  static constexpr std::array<std::string_view, 3> sequence_names{"sentences", "lines", "texts"};

  // Nothing for "auto".
  template <class Unit>
  static std::optional<Unit> choice(std::span<const std::string_view> names,
                                    std::string_view name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Unit>(found - names.begin());
  }

  void choose(Tokenization found) {
    tokenization_ = {tokens_.value_or(found.tokens), sequences_.value_or(found.sequences)};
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
  UserRules user_rules_;
  Rules rules_;
  std::optional<TokenUnit> tokens_;
  std::optional<SequenceUnit> sequences_;
  Tokenization tokenization_;
  bool has_seen_data_ = false;
  bool has_learnt_hyphens_ = false;
  std::unique_ptr<TokenPattern> pattern_;
};

}  // namespace
}  // namespace tagline::tokenizer

TAGLINE_PLUGIN(tagline::tokenizer::IcuTokenizer)

#include "rule_set.hpp"

#include <algorithm>
#include <array>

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

constexpr std::uint32_t max_surveyed_tokens = 20'000;
// In the order of their enumerations.
constexpr std::array<std::string_view, 3> token_names{"words", "characters", "whitespace"};
constexpr std::array<std::string_view, 3> sequence_names{"sentences", "lines", "texts"};

// Nothing for "auto".
template <class Unit>
std::optional<Unit> choice(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Unit>(found - names.begin());
}

template <class Test>
std::vector<std::string> entries(const Config& config, const RuleSet::List& list, Test is_valid,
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

UserRules user_rules(const Config& config) {
  const auto is_word = [](Text entry) {
    return entry.size() > 0 &&
           entry.skip(0, [](Character c) { return !c.is_space(); }) == entry.size();
  };
  const auto is_abbreviation = [&](Text entry) {
    return is_word(entry) && entry.size() > 1 && entry.from(0).ends_with('.');
  };
  const auto has_token = [](Text entry) { return entry.skip(0, Class::space) < entry.size(); };
  return {
      entries(config, RuleSet::abbreviations, is_abbreviation,
              "one word and its period, as 'approx.'"),
      entries(config, RuleSet::clitics, is_word, "a part of one word, as n't"),
      entries(config, RuleSet::special_cases, has_token, "the tokens that you want, as 'gon na'"),
      config[RuleSet::split_hyphens]};
}

}  // namespace

Habits::Habits(Layer words) {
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
  tokenization = infer_tokenization(survey.counts());
  are_marks_apart = infer_marks_apart(survey.counts());
  const auto splits = infer_split_hyphens(survey.counts());
  hyphens = !splits ? Hyphens::unknown : *splits ? Hyphens::split : Hyphens::kept;
}

Habits::Habits(BlobReader& blob)
    : tokenization{blob.value<TokenUnit>(), blob.value<SequenceUnit>()},
      are_marks_apart(blob.value<std::uint8_t>() != 0),
      hyphens(blob.value<Hyphens>()) {
  BlobReader::require(static_cast<std::size_t>(tokenization.tokens) < token_names.size() &&
                      static_cast<std::size_t>(tokenization.sequences) < sequence_names.size());
}

void Habits::save(BlobWriter& blob) const {
  blob.value(tokenization.tokens);
  blob.value(tokenization.sequences);
  blob.value<std::uint8_t>(are_marks_apart ? 1 : 0);
  blob.value(hyphens);
}

RuleSet::RuleSet(const Config& config)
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
    throw Error(
        "'token_pattern' and 'tokens: " + config[tokens] + "' both say what a token is; remove one",
        config.place(token_pattern));
  }
  pattern_ = std::make_shared<TokenPattern>(*source, config.place(token_pattern));
  tokens_ = TokenUnit::words;
}

void RuleSet::follow(const Habits& habits) {
  choose(habits.tokenization);
  has_seen_data_ = true;
  // Prose is left to the rules, as a small corpus may have no "don't" or "Dr." by chance.
  if (habits.are_marks_apart && !tokens_ &&
      tokenization_ == Tokenization{.sequences = SequenceUnit::texts}) {
    pattern_ = std::make_shared<TokenPattern>(R"(\w+|\S)", nullptr);
  }
  if (user_rules_.split_hyphens || habits.hyphens == Habits::Hyphens::unknown) return;
  has_learnt_hyphens_ = true;
  user_rules_.split_hyphens = habits.hyphens == Habits::Hyphens::split;
  rules_ = Rules(locale_.getLanguage(), user_rules_);
}

void RuleSet::inspect(Report& report) const {
  const auto show = [&](std::string_view what, std::string_view name, bool is_given) {
    const char* why = is_given         ? "as the pipeline says"
                      : has_seen_data_ ? "as in the training data"
                                       : "by default";
    report.text(std::string(what) + ": " + std::string(name) + ", " + why + "\n");
    report.number({what, name}, 1);
  };
  show("tokens", pattern_ ? "pattern" : token_names[static_cast<std::size_t>(tokenization_.tokens)],
       tokens_.has_value());
  show("sequences", sequence_names[static_cast<std::size_t>(tokenization_.sequences)],
       sequences_.has_value());
  if (user_rules_.split_hyphens && tokenization_.tokens == TokenUnit::words && !pattern_) {
    show("hyphens", *user_rules_.split_hyphens ? "split" : "kept", !has_learnt_hyphens_);
  }
}

}  // namespace tagline::tokenizer

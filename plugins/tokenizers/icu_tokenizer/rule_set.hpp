// The rules, as a stage's options and its training data set them.
#pragma once

#include <unicode/locid.h>

#include <memory>
#include <optional>
#include <tagline/abilities.hpp>

#include "rules.hpp"
#include "text_splitter.hpp"

namespace tagline::tokenizer {

// What the training tokens show of how their text was split.
struct Habits {
  enum class Hyphens : std::uint8_t { unknown, split, kept };

  explicit Habits(Layer words);
  explicit Habits(BlobReader& blob);
  void save(BlobWriter& blob) const;

  Tokenization tokenization;
  bool are_marks_apart = false;
  Hyphens hyphens = Hyphens::unknown;
};

class RuleSet {
 public:
  using List = Option<std::vector<std::string>>;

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

  explicit RuleSet(const Config& config);

  // An option that is set wins.
  void follow(const Habits& habits);
  void inspect(Report& report) const;

  Tokenization tokenization() const { return tokenization_; }
  // For one thread. This must outlive it.
  std::unique_ptr<TextSplitter> make_splitter() const {
    return std::make_unique<TextSplitter>(locale_, rules_, pattern_.get());
  }

 private:
  void choose(Tokenization found) {
    tokenization_ = {tokens_.value_or(found.tokens), sequences_.value_or(found.sequences)};
  }

  icu::Locale locale_;
  UserRules user_rules_;
  Rules rules_;
  std::optional<TokenUnit> tokens_;
  std::optional<SequenceUnit> sequences_;
  Tokenization tokenization_;
  bool has_seen_data_ = false;
  bool has_learnt_hyphens_ = false;
  std::shared_ptr<TokenPattern> pattern_;
};

}  // namespace tagline::tokenizer

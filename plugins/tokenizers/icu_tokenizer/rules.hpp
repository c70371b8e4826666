// All that the tokenizer knows of one language. rules/common.txt explains each list.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lexicon.hpp"

namespace tagline::tokenizer {

// What a pipeline adds to the built-in rules.
struct UserRules {
  std::vector<std::string> abbreviations;
  std::vector<std::string> clitics;
  std::vector<std::string> special_cases;
  std::optional<bool> split_hyphens;
};

struct Rules {
  // `language` is an ISO 639 code, or empty if unknown. Without a file of its own it gets only the
  // common rules.
  Rules(std::string_view language, const UserRules& user_rules);

  Lexicon lexicon;
  std::vector<std::string> proclitics;  // the longest first
  std::vector<std::string> enclitics;   // the longest first
  bool has_plain_enclitics = false;     // whether a word of letters alone may end in one
  WordSet prefixes;
  WordSet units;
  WordSet openers;
  WordSet name_endings;
  WordSet continuers;
  WordSet never_final;
  WordSet before_ordinals;
  WordSet after_ordinals;
  bool split_hyphens = true;
  bool elides_any_word = false;
  bool has_ordinal_periods = false;
  bool has_ordinals_before_names = false;
};

}  // namespace tagline::tokenizer

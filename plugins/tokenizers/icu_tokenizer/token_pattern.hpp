#pragma once

#include <unicode/regex.h>

#include <functional>
#include <memory>
#include <string>
#include <tagline/abilities.hpp>

#include "characters.hpp"

namespace tagline::tokenizer {

// A regular expression whose matches are the tokens. All threads share it.
class TokenPattern {
 public:
  // `place` is where the user wrote it.
  TokenPattern(const std::string& source, const tagline_value* place);

  // Each thread has its own.
  using Matcher = std::unique_ptr<icu::RegexMatcher>;

  // Gives the matches within each line, less the white space at their ends, and none that is empty.
  void find(Text text, Matcher& matcher, const std::function<void(Range)>& add) const;

 private:
  std::unique_ptr<icu::RegexPattern> compiled_;
};

}  // namespace tagline::tokenizer

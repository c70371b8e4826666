#pragma once

#include <span>
#include <string>
#include <string_view>
#include <tagline/abilities.hpp>
#include <vector>

#include "characters.hpp"

namespace tagline::tokenizer {

// A text as its reader sees it, so that no rule need know of the rest: it has no invisible format
// characters, and every line ends in \n. Such a character inside a token stays in the token.
class VisibleText {
 public:
  // The result lasts until the next call. Most texts need no change, and are not copied.
  Text read(std::string_view source);
  // Turns ranges of the visible text into ranges of the source.
  void restore(std::span<Range> tokens) const;

 private:
  // From `at` in the copy, the source is `bytes` ahead.
  struct Shift {
    Offset at;
    Offset bytes;
  };

  std::string copy_;
  std::vector<Shift> shifts_;
};

}  // namespace tagline::tokenizer

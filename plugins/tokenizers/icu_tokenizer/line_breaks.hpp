#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rules.hpp"

namespace tagline::tokenizer {

// Tells the line ends that a writer meant from those that wrapping made. A wrapped line is full:
// the next word would not have fitted on it. Only the nearby lines of its paragraph have a say.
class LineBreaks {
 public:
  // Appends, in order, the offset of each line end that ends a sentence.
  void find(Text text, const Rules& rules, std::vector<Offset>& breaks);

  struct Line {
    Offset begin;  // of what is not white space
    Offset end;
    Offset width;  // in characters, with the indent
  };

 private:
  std::vector<Line> lines_;  // of one paragraph
};

}  // namespace tagline::tokenizer

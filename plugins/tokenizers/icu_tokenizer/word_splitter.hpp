#pragma once

#include <optional>
#include <vector>

#include "rules.hpp"
#include "segmenter.hpp"
#include "token.hpp"

namespace tagline::tokenizer {

// Turns ICU's words into a treebank's, by joining some and splitting others. A rule either takes
// what it reads or reads a bounded way ahead, so time is linear in the text.
class WordSplitter {
 public:
  WordSplitter(Text text, const Rules& rules, Segmenter& segmenter, std::vector<Token>& tokens)
      : text_(text), rules_(&rules), segmenter_(&segmenter), tokens_(&tokens) {
    segmenter.reset();
  }

  // Appends one token or a few, from `begin`, which is not at a space. Returns their end.
  Offset split(Offset begin);

 private:
  bool is_bare_word(Offset begin, Offset end) const;
  Offset split_word(Offset begin);
  Offset split_clitics(Offset begin, Offset end);
  Offset split_symbol(Offset begin);
  Offset split_stops(Offset begin);
  Offset add(Offset begin, Offset end, Role role = Role::word);

  std::optional<Offset> proclitic_end(Offset begin) const;
  Offset part_end(Offset begin);
  Offset compound_end(Offset begin);
  Offset number_end(Offset begin) const;
  bool links(Offset part, Character link) const;

  Text text_;
  const Rules* rules_;
  Segmenter* segmenter_;
  std::vector<Token>* tokens_;
};

}  // namespace tagline::tokenizer

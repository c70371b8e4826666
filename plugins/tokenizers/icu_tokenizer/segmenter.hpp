#pragma once

#include <unicode/brkiter.h>
#include <unicode/locid.h>

#include <memory>
#include <vector>

#include "characters.hpp"

namespace tagline::tokenizer {

// ICU's word boundaries. Most words are a plain run of letters, and are found without ICU.
class Segmenter {
 public:
  explicit Segmenter(const icu::Locale& locale) : locale_(locale) {}

  // Comes before the first `word_end` of each text.
  void reset() { boundaries_.clear(); }
  // The first boundary after `begin`, where a letter, digit or pictograph is. Within a text,
  // `begin` never goes back.
  Offset word_end(Text text, Offset begin);

 private:
  void ask_icu(Text text, Offset begin);

  icu::Locale locale_;
  std::unique_ptr<icu::BreakIterator> iterator_;  // costly, so made when first needed
  std::vector<Offset> boundaries_;                // of the last run that ICU saw
};

}  // namespace tagline::tokenizer

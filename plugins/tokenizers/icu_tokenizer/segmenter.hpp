#pragma once

#include <unicode/brkiter.h>
#include <unicode/locid.h>

#include <memory>
#include <string_view>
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
  // As in "EU:n". In other languages it depends on ICU's version whether a colon ends a word.
  bool has_colons_in_words() const {
    const std::string_view language = locale_.getLanguage();
    return language == "fi" || language == "sv";
  }

 private:
  void ask_icu(Text text, Offset begin);

  icu::Locale locale_;
  std::unique_ptr<icu::BreakIterator> iterator_;  // costly, so made when first needed
  std::vector<Offset> boundaries_;                // of the last run that ICU saw
};

}  // namespace tagline::tokenizer

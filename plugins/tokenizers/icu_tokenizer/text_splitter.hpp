#pragma once

#include <tagline/abilities.hpp>
#include <tagline/text/graphemes.hpp>
#include <vector>

#include "line_breaks.hpp"
#include "segmenter.hpp"
#include "sentence_splitter.hpp"
#include "token_pattern.hpp"
#include "tokenization.hpp"
#include "visible_text.hpp"

namespace tagline::tokenizer {

// Splits texts into sequences of tokens, of whichever kinds are asked for. Each thread has its own.
class TextSplitter {
 public:
  // A `pattern` that is not null finds the tokens.
  TextSplitter(const icu::Locale& locale, const Rules& rules, const TokenPattern* pattern)
      : rules_(&rules), pattern_(pattern), segmenter_(locale) {}

  void split(std::string_view source, Tokenization how, const SentenceSplitter::Take& take);

 private:
  template <class Add>
  void find_words(Text text, Add add);
  template <class Add>
  void find_tokens(Text text, TokenUnit unit, Add add);
  void find_sentences(Text text, const SentenceSplitter::Take& take);
  void find_sequence_ends(Text text, SequenceUnit unit);

  const Rules* rules_;
  const TokenPattern* pattern_;
  VisibleText visible_;
  Segmenter segmenter_;
  LineBreaks line_breaks_;
  text::GraphemeCutter graphemes_;
  TokenPattern::Matcher matcher_;
  std::vector<Token> words_;
  std::vector<Range> sequence_;
  std::vector<Offset> breaks_;
  std::vector<Offset> sequence_ends_;
  std::vector<Offset> grapheme_starts_;
};

}  // namespace tagline::tokenizer

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <tagline/text/graphemes.hpp>
#include <vector>

#include "tokenization.hpp"

namespace tagline::tokenizer {

// What a corpus's tokens show of how its text was split. Their order across sequences has no say.
struct TokenCounts {
  std::size_t sequences = 0;
  std::size_t with_number = 0;
  std::size_t with_stop = 0;       // sequences that hold a stop anywhere
  std::size_t with_last_stop = 0;  // sequences that end in one
  std::size_t with_sentences = 0;  // sequences in which two stops or more precede a capital

  std::size_t words = 0;              // tokens with a letter or a digit
  std::size_t capitalised_words = 0;  // numbers too
  std::size_t single_words = 0;       // of one character
  std::size_t unspaced_words = 0;     // in a script that has no spaces between words
  std::size_t single_unspaced_words = 0;

  std::size_t lone_marks = 0;      // commas, brackets and stops that are tokens
  std::size_t attached_marks = 0;  // words that hold one at an end

  std::size_t words_with_marks = 0;  // anywhere in them
  std::size_t lone_hyphens = 0;
  std::size_t hyphenated_words = 0;
};

class TokenizationSurvey {
 public:
  // The tokens of one training sequence, as they were written.
  void add(std::span<const std::string_view> tokens);
  const TokenCounts& counts() const { return counts_; }

 private:
  void add_word(std::string_view word, bool is_last);

  TokenCounts counts_;
  text::GraphemeCutter graphemes_;
  std::vector<std::uint32_t> offsets_;
};

// How to split raw text so that it resembles the corpus. Without clear evidence, into words and
// sentences.
Tokenization infer_tokenization(const TokenCounts& counts);

// Whether every punctuation mark is a token, even in "J." and "12:45", as in many citation corpora.
bool infer_marks_apart(const TokenCounts& counts);

// Whether the corpus makes three tokens of "well-known"; nothing if it does not show.
std::optional<bool> infer_split_hyphens(const TokenCounts& counts);

}  // namespace tagline::tokenizer

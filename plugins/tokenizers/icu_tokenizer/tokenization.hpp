#pragma once

#include <cstdint>

namespace tagline::tokenizer {

enum class TokenUnit : std::uint8_t { words, characters, whitespace };
enum class SequenceUnit : std::uint8_t { sentences, lines, texts };

// How text is split: the options `tokens` and `sequences`.
struct Tokenization {
  TokenUnit tokens = TokenUnit::words;
  SequenceUnit sequences = SequenceUnit::sentences;

  bool operator==(const Tokenization&) const = default;
};

}  // namespace tagline::tokenizer

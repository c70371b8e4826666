#pragma once

#include <cstdint>

#include "characters.hpp"

namespace tagline::tokenizer {

// What a token says about the end of its sentence.
enum class Role : std::uint8_t {
  word,
  punctuation,
  abbreviation,        // its period may end the sentence too
  final_abbreviation,  // and often does, as that of "etc."
  period,
  ellipsis,
  stop,  // such as ? and the danda, which mean nothing else
  emoticon,
};

struct Token {
  Offset begin;
  Offset end;
  Role role;
};

}  // namespace tagline::tokenizer

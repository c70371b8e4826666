// Turns a corpus's tokens and their text into what the learnt tokenizer trains on.
#pragma once

#include <array>
#include <tagline/rewrite/rewriter.hpp>

#include "pieces.hpp"

namespace tagline::tokenizer {

// The layers of a training set; see abi.h.
struct GoldText {
  Layer words;
  Layer spaces;
  Layer tokens;
};

// Writes the slots of Counts, and then a Ranker for both questions.
void learn_gaps(const GoldText& gold, const RuleSet& rules, const Training& training,
                BlobWriter& blob);
// Writes whether there are multiword tokens, and if so a Rewriter of tokens as their words.
void learn_multiword_tokens(const GoldText& gold, const Training& training, BlobWriter& blob);

// What that Rewriter knows of a token's neighbours, either of which may be empty.
using Neighbours = std::array<std::uint64_t, 2>;
Neighbours neighbours_of(std::string_view before, std::string_view after);

}  // namespace tagline::tokenizer

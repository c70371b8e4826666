// Which predicted word stands for which gold one, as the CoNLL 2018 shared task decides it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/batch/layers.hpp"

namespace tagline::core {

// Gold, or what a pipeline made of the same text.
struct Side {
  LayerSet layers;                      // with `word` as written
  std::vector<Range> tokens;            // each word's bytes in the text
  std::vector<Range> multiword_tokens;  // each as its run of words

  Range bytes(std::uint32_t first, std::uint32_t past) const {
    return {tokens[first].begin, tokens[past - 1].end};
  }
  // The bytes of each token, a multiword token being one; and of each sentence.
  std::vector<Range> surface_tokens() const;
  std::vector<Range> sentences() const;
};

struct WordPair {
  std::uint32_t gold;
  std::uint32_t predicted;
};

// Words pair if they have the same bytes. Where either side has multiword tokens, they pair by the
// longest common subsequence of their forms in lower case.
std::vector<WordPair> align_words(const Side& gold, const Side& predicted);

}  // namespace tagline::core

#include "bigrams.hpp"

#include <numeric>
#include <utility>

namespace tagline::word_clusters {

Neighbours::Neighbours(std::span<const Word> text, Word word_count, int offset) {
  // A counting sort puts each token's neighbour with the others of its word.
  std::vector<std::size_t> firsts(word_count + 1);
  for (const Word word : text) ++firsts[word];
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  std::vector<Word> sorted(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    sorted[--firsts[text[at]]] = text[(at + text.size() + offset) % text.size()];
  }

  std::vector<Count> counts(word_count);
  for (Word word = 0; word < word_count; ++word) {
    const auto others = std::span(sorted).subspan(firsts[word], firsts[word + 1] - firsts[word]);
    for (const Word other : others) ++counts[other];
    for (const Word other : others) {
      if (counts[other] > 0) neighbours_.push_back({other, std::exchange(counts[other], 0)});
    }
    starts_.push_back(neighbours_.size());
  }
}

}  // namespace tagline::word_clusters

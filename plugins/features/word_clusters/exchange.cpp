#include "exchange.hpp"

#include <algorithm>

namespace tagline::word_clusters {

// The commonest words begin with a cluster each, and all the others share the last.
Exchange::Exchange(std::span<const Word> text, Word word_count, Cluster cluster_count)
    : previous_(text, word_count, -1),
      next_(text, word_count, 1),
      clusters_(word_count),
      pairs_(cluster_count),
      left_{std::vector<Count>(cluster_count), {}},
      right_(left_),
      gains_(cluster_count) {
  for (Word word = 0; word < word_count; ++word)
    clusters_[word] = std::min(word, cluster_count - 1);
  for (Word word = 0; word < word_count; ++word) {
    for (const auto [other, count] : next_[word]) {
      pairs_.add(clusters_[word], clusters_[other], count);
      pairs_.grow(clusters_[word], count);
    }
  }
}

Word Exchange::pass() {
  constexpr double rounding = 1e-6;
  Word moved = 0;
  for (Word word = 0; word < clusters_.size(); ++word) {
    gather(word, previous_, left_);
    gather(word, next_, right_);
    Cluster& cluster = clusters_[word];
    if (pairs_.size(cluster) == tokens_) continue;  // emptying a cluster never gains
    add_word(cluster, -1);
    find_gains();
    const auto best = std::ranges::max_element(gains_);
    if (*best > gains_[cluster] + rounding) {
      cluster = static_cast<Cluster>(best - gains_.begin());
      ++moved;
    }
    add_word(cluster, 1);
  }
  return moved;
}

void Exchange::gather(Word word, const Neighbours& neighbours, Side& side) {
  for (const Cluster cluster : side.seen) side.counts[cluster] = 0;
  side.seen.clear();
  repeats_ = tokens_ = 0;
  for (const auto [other, count] : neighbours[word]) {
    tokens_ += count;
    if (other == word) {
      repeats_ = count;
      continue;
    }
    if (side.counts[clusters_[other]] == 0) side.seen.push_back(clusters_[other]);
    side.counts[clusters_[other]] += count;
  }
}

void Exchange::add_word(Cluster cluster, std::int64_t sign) {
  for (const Cluster other : left_.seen) pairs_.add(other, cluster, sign * left_.counts[other]);
  for (const Cluster other : right_.seen) pairs_.add(cluster, other, sign * right_.counts[other]);
  pairs_.add(cluster, cluster, sign * repeats_);
  pairs_.grow(cluster, sign * tokens_);
}

// With rise(n, m) = f(n + m) - f(n), putting the word in cluster k gains
//   sum over c of rise(pairs[c][k], left[c]) + rise(pairs[k][c], right[c]) - 2 rise(size[k],
//   tokens),
// except that pairs[k][k] rises once, by left[k] + right[k] + repeats.
void Exchange::find_gains() {
  const auto rise = [this](Count n, Count more) { return f_(n + more) - f_(n); };
  for (Cluster k = 0; k < gains_.size(); ++k) {
    const Count within = pairs_.after(k)[k];
    const Count left = left_.counts[k];
    const Count right = right_.counts[k];
    gains_[k] = -2 * rise(pairs_.size(k), tokens_);
    if (left + right + repeats_ == 0) continue;
    gains_[k] += rise(within, left + right + repeats_) - rise(within, left) - rise(within, right);
  }
  const auto add_rises = [&](std::span<const Count> row, Count more) {
    for (std::size_t k = 0; k < row.size(); ++k) gains_[k] += rise(row[k], more);
  };
  for (const Cluster c : left_.seen) add_rises(pairs_.after(c), left_.counts[c]);
  for (const Cluster c : right_.seen) add_rises(pairs_.before(c), right_.counts[c]);
}

}  // namespace tagline::word_clusters

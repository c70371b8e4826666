// The counts behind a class bigram model, P(w | v) = P(class(w) | class(v)) * P(w | class(w)).
// With f(n) = n log n, its log-likelihood is, but for a term that no clustering changes,
//   sum over c, d of f(pairs[c][d])  -  2 * sum over c of f(size[c]).
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace tagline::word_clusters {

using Word = std::uint32_t;
using Cluster = std::uint32_t;
using Count = std::uint32_t;

// The f above. Nearly all counts are small, and those are looked up.
class NLogN {
 public:
  NLogN() : table_(1U << 16) {
    for (Count n = 1; n < table_.size(); ++n) table_[n] = n * std::log(n);
  }
  double operator()(Count n) const { return n < table_.size() ? table_[n] : n * std::log(n); }

 private:
  std::vector<double> table_;
};

// For each word, the words that stand at one offset from it. The text is read as a ring, so that
// a word has as many neighbours on either side as it has tokens.
class Neighbours {
 public:
  struct Neighbour {
    Word word;
    Count count;
  };

  Neighbours(std::span<const Word> text, Word word_count, int offset);

  std::span<const Neighbour> operator[](Word word) const {
    return std::span(neighbours_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
  }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<Neighbour> neighbours_;
};

// How often a word of one cluster is followed by a word of another, laid out both ways.
class ClusterPairs {
 public:
  explicit ClusterPairs(Cluster count)
      : sizes_(count), after_(std::size_t{count} * count), before_(after_.size()) {}

  Cluster cluster_count() const { return static_cast<Cluster>(sizes_.size()); }
  // In tokens.
  Count size(Cluster cluster) const { return sizes_[cluster]; }
  std::span<const Count> after(Cluster first) const { return row(after_, first); }
  std::span<const Count> before(Cluster second) const { return row(before_, second); }

  void add(Cluster first, Cluster second, std::int64_t change) {
    after_[first * sizes_.size() + second] += static_cast<Count>(change);
    before_[second * sizes_.size() + first] += static_cast<Count>(change);
  }
  void grow(Cluster cluster, std::int64_t change) { sizes_[cluster] += static_cast<Count>(change); }

 private:
  std::span<const Count> row(std::span<const Count> all, Cluster cluster) const {
    return all.subspan(cluster * sizes_.size(), sizes_.size());
  }

  std::vector<Count> sizes_;
  std::vector<Count> after_;
  std::vector<Count> before_;
};

}  // namespace tagline::word_clusters

// Exact inference over all the sets of candidates in which no two cross.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/labels/tags.hpp>
#include <tagline/learn/math/matrix.hpp>
#include <vector>

namespace tagline::span_tagger {

using labels::Span;

// Weights come in four blocks of columns. Each has a column for every type, and then one that all
// types share.
struct Columns {
  static constexpr std::uint32_t blocks = 4;
  std::uint32_t types = 0;

  std::uint32_t block_size() const { return types + 1; }
  std::uint32_t size() const { return blocks * block_size(); }
  std::uint32_t of(std::uint32_t block, std::uint32_t type) const {
    return block * block_size() + type;
  }
  std::uint32_t shared(std::uint32_t block) const { return of(block, types); }
};

// Among the weights of nesting, the row is the parent's type, and the block tells which of its
// edges the child shares. The outermost spans have the last row.
struct Nesting {
  std::uint32_t row;
  std::uint32_t block;

  Nesting(const Span* parent, Span child, Columns columns)
      : row(parent != nullptr ? parent->type : columns.types),
        block(parent != nullptr ? (child.begin == parent->begin) + 2 * (child.end == parent->end)
                                : 0) {}
};

// A set's score is the sum of its spans' scores, and of a weight for each span and the least one
// around it. Of two with one range, the lower type is the outer.
//
// The children of a span p do not overlap, so choosing them is weighted interval scheduling:
//   sum[i] = sum[i + 1] + exp(inside[i] + weight(p, i)) * sum[next[i]]
// where next[i] is the first candidate after i's end. Then inside[p] = score[p] + log(sum[p + 1]).
// The time is that of the pairs of candidates that overlap, whatever the sentence's length.
class Tree {
 public:
  enum class Mode : std::uint8_t { sum, max };

  // `spans` are sorted outside in, and must outlive the results. Null `nesting` is all zeros.
  // Returns the log of the sum of exp(score) over all sets, or the greatest score.
  double solve(Mode mode, std::span<const Span> spans, std::span<const float> scores,
               const learn::Matrix* nesting, Columns columns);

  // The probability of each span. Under Mode::max, 1 for those of the best set, and else 0.
  std::span<const double> marginals() const { return marginals_; }

  // A span with its parent, and their probability.
  struct Edge {
    const Span* parent;
    std::uint32_t child;
    double probability;
  };
  std::span<const Edge> edges() const { return edges_; }

 private:
  void spread(std::span<const Span> spans);

  std::vector<std::uint32_t> next_;
  std::vector<double> inside_;
  std::vector<double> sums_;
  // For each parent and each candidate that begins inside it: the chance that the parent takes it,
  // once it has come so far. The whole sentence is the parent before the first.
  std::vector<double> chances_;
  std::vector<double> marginals_;
  std::vector<Edge> edges_;
};

}  // namespace tagline::span_tagger

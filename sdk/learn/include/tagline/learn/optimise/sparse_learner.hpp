// Weights for features that are met only as training goes, such as those of candidate spans.
#pragma once

#include <memory>
#include <span>
#include <tagline/blob.hpp>
#include <tagline/learn/math/matrix.hpp>
#include <tagline/learn/math/random.hpp>

namespace tagline::learn {

// It steps and hides features as train_online does, so a Loss can keep it beside those weights.
class SparseLearner {
 public:
  // Both are as in Objective.
  SparseLearner(double dropout, float speed);
  SparseLearner(SparseLearner&&) noexcept;
  ~SparseLearner();

  // Before training: these are features of the gold. One counted n times is also hidden with
  // probability 1 / (1 + n).
  void count(std::span<const std::uint64_t> keys);
  // Each row of `scores` has as many features: keys[i] is one of row i % scores.rows().
  void add_scores(std::span<const std::uint64_t> keys, Random& random, Matrix& scores);
  // Takes the loss's derivative by those scores, and the share of training that is done.
  void step(const Matrix& slopes, double done);
  // As a quantised WeightTable of factor * the weights, less those that are then below `prune`.
  void save(std::size_t columns, float factor, float prune, BlobWriter& blob) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagline::learn

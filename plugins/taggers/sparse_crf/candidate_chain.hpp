// A first-order chain in which each position chooses among a few candidates of many labels. It is
// an ordinary lattice over slots: slot s at a position stands for that position's s-th candidate.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tagline/learn/lattice/lattice.hpp>
#include <tagline/stage.hpp>
#include <vector>

namespace tagline::sparse_crf {

using learn::Label;
using Slot = std::uint32_t;

struct Feature {
  std::uint64_t key;
  float value;
};

// Features whose weights add to the scores of one position's candidates: always, or only when the
// position before has chosen the slot `after`.
struct Factor {
  static constexpr Slot always = ~Slot{0};

  std::uint32_t position;
  Slot after;
  Indices features;
};

// A sequence that is not empty, with at least one candidate at each position.
struct Problem {
  std::vector<std::span<const Label>> candidates;
  std::vector<Factor> factors;
  std::vector<Feature> features;

  std::span<const Feature> features_of(const Factor& factor) const {
    return std::span(features).subspan(factor.features.first(), factor.features.size());
  }
};

// A weight for each feature and label; nearly all are zero.
class Weights : public tagline::detail::Interface {
 public:
  virtual void prefetch(std::span<const Feature> /*features*/) const {}
  // scores[label] += the sum of value * weight. `scores` is a row of a Matrix.
  virtual void add(std::span<const Feature> features, float* scores) const = 0;
};

// Holds working memory, so keep one for each thread.
class CandidateChain {
 public:
  explicit CandidateChain(std::size_t label_count) : by_label_(1, label_count) {}

  // The result's labels are slots. It is valid until the next call.
  learn::Lattice& score(const Problem& problem, const Weights& weights);

  // Returns log P(gold) for the problem last scored, and makes `gradient` ready.
  double observe(std::span<const Slot> gold);
  // For each slot, the derivative of log P(gold) by the score that the factor gives it.
  std::span<const float> gradient(const Factor& factor) const { return row_of(factor, gradient_); }

 private:
  struct Shape {
    explicit Shape(std::size_t slots);
    learn::Matrix zeros;
    learn::Lattice lattice;
  };

  template <class Scores>
  static auto row_of(const Factor& factor, Scores& scores) -> decltype(scores.pairs[0]) {
    if (factor.after == Factor::always) return scores.emissions[factor.position];
    return scores.pairs[factor.position * learn::pair_rows(scores.pairs.columns()) + factor.after];
  }

  learn::Matrix by_label_;
  std::map<std::size_t, Shape> shapes_;  // by the number of slots
  Shape* shape_ = nullptr;
  learn::Scores scores_;
  learn::Scores gradient_;
  learn::Matrix unused_;
};

}  // namespace tagline::sparse_crf

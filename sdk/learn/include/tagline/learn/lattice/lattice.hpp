// Inference in a first-order chain of T positions and L labels. A path y scores
//   start[y0] + sum over t of (emission[t][yt] + transition[t][yt-1][yt]) + end[yT-1]
// and its probability is exp(score) / Z.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/learn/math/scores.hpp>
#include <vector>

namespace tagline::learn {

struct RankedPath {
  std::vector<Label> labels;
  double log_probability = 0;
};

// Holds working memory, so keep one for each thread. Time and memory are linear in T.
class Lattice {
 public:
  // `legal` is added to the transitions: 0 or `forbidden` in each of chain_rows(L).
  explicit Lattice(Matrix legal);

  // Starts on a sequence that is not empty. `adjustments`, if any, are added to its emissions.
  void set(const Scores& scores, const Matrix* adjustments = nullptr);

  // The best path. False, with an arbitrary path, if every one is forbidden.
  bool viterbi(std::vector<Label>& path);
  // Up to `count` paths that are not forbidden, the best first.
  void best_paths(std::size_t count, std::vector<RankedPath>& paths);
  double score(std::span<const Label> path) const;

  // log Z; `forbidden` if every path is.
  double log_partition();
  // P(y at t), in a row for each position.
  const Matrix& marginals();
  // The probability that the positions from `first` on have these labels.
  double probability(std::size_t first, std::span<const Label> labels);
  // Adds factor * the expected number of uses of each transition, start and end to `transitions`,
  // and of each at each position to `pairs`, which is shaped as Scores::pairs.
  void add_expectations(float factor, Matrix& transitions, Matrix& pairs);

 private:
  std::size_t length() const { return emissions_.rows(); }
  std::size_t labels() const { return legal_.columns(); }
  // The row at which the transitions into position t begin.
  std::size_t step(std::size_t t) const { return varies_ ? t * pair_rows(labels()) : 0; }
  void set_transitions(const Scores& scores);
  // A row of the transitions from each label into y at position t; zeros past the end.
  const float* transitions_into(std::size_t t, Label y);
  void find_gains();
  // The score of the best path up to label x at t, continued as `path` is at t + 1.
  float score_through(std::size_t t, Label x, std::span<const Label> path) const;
  // Fills `path` before position `past` with the best way to reach the rest of it.
  void trace_back(std::size_t past, std::span<Label> path);
  void forward_backward();
  bool forward();
  void backward();

  Matrix legal_;
  Matrix emissions_;          // with the start and the end added in
  std::vector<float> given_;  // the transitions as the model gave them
  Matrix transitions_;
  bool varies_ = false;
  Matrix columns_;  // the transitions transposed, each row when it is first needed
  std::vector<std::uint8_t> is_column_ready_;
  bool has_all_columns_ = false;
  Matrix best_;
  bool may_skip_;
  std::size_t steps_taken_ = 0;  // with these transitions
  Matrix gains_;  // [l][x]: the most that label x can gain on label l in one transition
  std::vector<std::uint32_t> contenders_;

  bool summed_ = false;
  double log_partition_ = 0;
  Matrix exp_emissions_;
  Matrix exp_transitions_;
  Matrix exp_columns_;  // those transposed, unless they vary
  float top_transition_ = 0;
  bool has_powers_ = false;
  Matrix alpha_;
  Matrix beta_;
  Matrix onward_;
  Matrix marginals_;
  Matrix expected_;
  std::vector<float> scales_;
};

}  // namespace tagline::learn

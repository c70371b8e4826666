// Inference where a score sees three labels in a row. A path y of T positions scores
//   the sum over t from 0 to T, both included, of score(t, y[t-2], y[t-1], y[t])
// and its probability is exp(that) / Z. Beyond either end of the sequence y is edge_label(L).
#pragma once

#include <cstdint>
#include <span>
#include <tagline/learn/lattice/lattice.hpp>
#include <tagline/stage.hpp>
#include <vector>

namespace tagline::learn {

constexpr Label edge_label(std::size_t labels) { return static_cast<Label>(labels); }

// What a model says about one sequence. It may be asked the same thing twice, in any order.
class TripleScores {
 public:
  // The labels worth trying at t < T, each once; none stands for all. Valid until the next call.
  virtual std::span<const Label> candidates(std::size_t t) = 0;
  // out[i] = score(t, before, previous, next[i]), or `forbidden`. Where no candidate is legal, as
  // under a constraint, `next` holds other labels.
  virtual void score(std::size_t t, Label before, Label previous, std::span<const Label> next,
                     std::span<float> out) = 0;

 protected:
  ~TripleScores() = default;
};

// Its states are pairs of labels. The search keeps some of them, and all else is about the paths
// through those. Time and memory are linear in T. Keep one for each thread.
class SecondOrderLattice {
 public:
  // `legal` is as in Lattice.
  explicit SecondOrderLattice(Matrix legal);

  // Finds the best path of a sequence that is not empty; false if every path is forbidden.
  // `adjustments`, if any, has a row for each position to add to its labels' scores.
  // A `beam` above 0 drops the states that are that many times less likely than the best at their
  // position. Neither it nor the candidates ever cut off the last legal path.
  // `scores` and `adjustments` must last until the next search.
  bool search(TripleScores& scores, std::size_t length, const Matrix* adjustments, double beam,
              std::vector<Label>& path);

  // These are as in Lattice, and follow a search that succeeded.
  void best_paths(std::size_t count, std::vector<RankedPath>& paths);
  double log_partition();
  const Matrix& marginals();
  double probability(std::size_t first, std::span<const Label> labels);

 private:
  struct State {
    Label label;
    Label previous;
    std::uint32_t back;  // the state before it on the best way here
    double best;         // the score of that way
  };

  Label edge() const { return edge_label(legal_.columns()); }
  bool may_follow(Label previous, Label next) const;
  // The states that step t reaches, by label and then by previous label; and those that it leaves.
  Indices after(std::size_t t) const { return {starts_[t + 1], starts_[t + 2]}; }
  Indices before(std::size_t t) const { return {starts_[t], starts_[t + 1]}; }
  // Those of `states` that have this label.
  Indices with_label(Indices states, Label label) const;
  // Scores the steps from a state to each of `next_`, in `step_scores_`.
  void score_steps(std::size_t t, const State& from);
  double step_score(std::size_t t, std::uint32_t from, Label next);

  void find_viable_labels();
  bool is_viable(std::size_t t, Label label) const;
  bool advance(std::size_t t, std::span<const Label> candidates, double margin);
  void keep_reached(double floor, bool is_capped);
  // Fills `trail` before step t with the best way to its state at t.
  void trace_back(std::size_t t, std::span<std::uint32_t> trail) const;
  std::vector<std::uint32_t> best_trail() const;
  void read_labels(std::span<const std::uint32_t> trail, std::vector<Label>& path) const;

  template <class Visit>
  void for_each_arc(std::size_t t, const Visit& visit);
  void forward_backward();

  Matrix legal_;
  bool has_rules_;
  std::vector<Label> all_labels_;

  TripleScores* scores_ = nullptr;
  const Matrix* adjustments_ = nullptr;
  std::size_t length_ = 0;
  std::vector<std::uint8_t> viable_;  // for each position and label: can a legal path go on?
  std::vector<State> states_;
  std::vector<std::uint32_t> starts_;
  std::vector<State> reached_;
  std::vector<Label> next_;
  std::vector<float> step_scores_;
  std::vector<double> bests_;
  std::vector<std::uint32_t> others_;  // for each of `next_`, the state at the arc's other end

  bool summed_ = false;
  double log_partition_ = 0;
  std::vector<double> log_alpha_;
  std::vector<double> log_beta_;
  Matrix marginals_;
};

}  // namespace tagline::learn

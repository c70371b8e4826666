// A chain over a large label set, in time linear in its size. The model's Scores are those of a
// chain over the labels' parts:
//   emission[y]      = sum over p in y of emission[p]
//   transition[x][y] = sum over p in x and q in y of transition[p][q]
// Each position keeps the few labels that the emissions favour, and only those meet the
// transitions.
#pragma once

#include <tagline/learn/lattice/label_parts.hpp>
#include <tagline/learn/lattice/slot_lattice.hpp>

namespace tagline::learn {

struct Pruning {
  std::size_t max_candidates;
  float max_gap;  // between a candidate's score and the best at its position
};

// Holds working memory, so keep one for each thread. The labels and parts must outlive it.
class PrunedLattice {
 public:
  PrunedLattice(const LabelSet& labels, const LabelParts& parts);

  // Starts on a sequence that is not empty, with no candidates. `scores` must outlast its use.
  void set(const Scores& scores);
  // By label, for the caller to adjust.
  Matrix& emissions() { return emissions_; }

  // Adds candidates up to the limit, but at least one at each position. Among them is a whole legal
  // path; false if there is none. A label ranks by the best legal path through it, scored by its
  // emissions plus any `adjustments`.
  bool add_candidates(Pruning pruning, const Matrix* adjustments = nullptr);
  // Returns its slot.
  Label add_candidate(std::size_t t, Label label);
  std::span<const Label> candidates(std::size_t t) const { return candidates_[t]; }

  // The candidates, scored. Only those that `allowed` does not forbid are possible.
  SlotLattice& slots(const Matrix* allowed = nullptr, bool has_transitions = true);

  // The chain rule: adds factor * a derivative by the slots' scores to that by the parts' scores.
  // transition(row) gives a row of the parts' transitions.
  template <class Transition>
  void add_gradient(const Scores& by_slot, float factor, Matrix& emissions, Matrix& pairs,
                    const Transition& transition, bool has_transitions = true) {
    for (std::size_t t = 0; t < length(); ++t) {
      if (!share_out(t, by_slot.emissions[t])) continue;
      add(emissions[t], row_[0], factor);
      if (!has_transitions) continue;
      if (t + 1 == length()) add(transition(end_row(parts_.size())), row_[0], factor);
    }
    if (!has_transitions) return;
    const auto add_from = [&](std::size_t t, std::size_t part) {
      add(transition(part), row_[0], factor);
      if (!pairs.empty()) add(pairs[t * pair_rows(parts_.size()) + part], row_[0], factor);
    };
    if (share_out(0, by_slot.emissions[0])) add_from(0, start_row(parts_.size()));
    for (std::size_t t = 1; t < length(); ++t) {
      for (std::size_t slot = 0; slot < slots_.slots_before(t); ++slot) {
        if (!share_out(t, by_slot.pairs[slots_.pair_row(t, slot)])) continue;
        for (const auto part : parts_.of(candidates_[t - 1][slot])) add_from(t, part);
      }
    }
  }

 private:
  // Labels that may follow the same labels, as every B-, U- and O do in BILOU.
  struct Group {
    std::vector<Label> members;
    std::vector<Label> predecessors;
  };

  std::size_t length() const { return emissions_.rows(); }
  bool rank_by_legal_paths();
  void add_best(std::size_t t, std::span<const float> ranks, Pruning pruning);
  // Makes row_ the transitions into each part at t, from these rows of the parts' chain.
  void add_transitions(std::size_t t, std::span<const std::uint32_t> rows);
  float sum_of_row(Label label) const;
  // Makes row_ the sum of the slots' slopes for each part; false if they are all negligible.
  bool share_out(std::size_t t, std::span<const float> slopes);

  const LabelSet& labels_;
  const LabelParts& parts_;
  std::vector<Group> groups_;  // none if every order is legal
  Matrix edges_;               // 0 or `forbidden` for each label: at the start, and at the end

  const Scores* scores_ = nullptr;
  Matrix emissions_;
  Matrix ranks_;
  Matrix ahead_;
  Matrix row_;
  std::vector<float> sums_;
  std::vector<Label> near_;
  std::vector<std::vector<Label>> candidates_;  // at least as many as the positions
  SlotLattice slots_;
};

}  // namespace tagline::learn

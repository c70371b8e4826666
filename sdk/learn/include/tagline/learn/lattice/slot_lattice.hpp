// A first-order chain in which each position chooses among a few candidates of many labels. It is
// an ordinary Lattice over slots: slot s at a position stands for that position's s-th candidate.
#pragma once

#include <map>
#include <tagline/learn/lattice/lattice.hpp>

namespace tagline::learn {

// Holds working memory, so keep one for each thread.
class SlotLattice {
 public:
  // The sequence: it is not empty, and has at least one candidate at each position.
  std::vector<std::span<const Label>> candidates;

  // For the caller to fill: every emission is forbidden, and every pair 0.
  Scores& reset_scores();
  // Over the slots, with those scores.
  Lattice& lattice();

  // Returns log Z, and gives its derivatives by the scores.
  double log_partition(Scores& gradient);
  // Likewise for -log P(gold). `gold` is in slots.
  double loss(std::span<const Label> gold, Scores& gradient);

  // The row of Scores::pairs for the transitions from a slot at t - 1.
  std::size_t pair_row(std::size_t t, std::size_t slot) const {
    return t * pair_rows(scores_.emissions.columns()) + slot;
  }
  std::size_t slots_before(std::size_t t) const { return t > 0 ? candidates[t - 1].size() : 0; }

 private:
  struct Shape {
    explicit Shape(std::size_t slots) : zeros(chain_rows(slots), slots), lattice(zeros) {}
    Matrix zeros;
    Lattice lattice;
  };

  std::map<std::size_t, Shape> shapes_;  // by the number of slots
  Scores scores_;
  Lattice* lattice_ = nullptr;
  Matrix unused_;
};

}  // namespace tagline::learn

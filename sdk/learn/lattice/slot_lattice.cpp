#include <algorithm>
#include <tagline/learn/lattice/slot_lattice.hpp>

namespace tagline::learn {

Scores& SlotLattice::reset_scores() {
  std::size_t slots = 0;
  for (const auto labels : candidates) slots = std::max(slots, padded(labels.size()));
  scores_.emissions.reset(candidates.size(), slots);
  std::ranges::fill(scores_.emissions.cells(), forbidden);
  scores_.pairs.reset(candidates.size() * pair_rows(slots), slots);
  return scores_;
}

Lattice& SlotLattice::lattice() {
  const std::size_t slots = scores_.emissions.columns();
  Shape& shape = shapes_.try_emplace(slots, slots).first->second;
  scores_.transitions = &shape.zeros;
  lattice_ = &shape.lattice;
  lattice_->set(scores_);
  return *lattice_;
}

double SlotLattice::log_partition(Scores& gradient) {
  Lattice& chain = lattice();
  const std::size_t slots = scores_.emissions.columns();
  gradient.emissions = chain.marginals();
  gradient.pairs.reset(scores_.pairs.rows(), slots);
  unused_.reset(chain_rows(slots), slots);
  chain.add_expectations(1, unused_, gradient.pairs);
  return chain.log_partition();
}

// The derivative by a score is how often the model uses it, less how often the gold path does.
double SlotLattice::loss(std::span<const Label> gold, Scores& gradient) {
  const double all = log_partition(gradient);
  for (std::size_t t = 0; t < gold.size(); ++t) {
    gradient.emissions[t][gold[t]] -= 1;
    if (t > 0) gradient.pairs[pair_row(t, gold[t - 1])][gold[t]] -= 1;
  }
  return all - lattice_->score(gold);
}

}  // namespace tagline::learn

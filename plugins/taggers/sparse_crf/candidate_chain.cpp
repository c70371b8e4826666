#include "candidate_chain.hpp"

#include <algorithm>

namespace tagline::sparse_crf {

using namespace learn;

CandidateChain::Shape::Shape(std::size_t slots) : zeros(chain_rows(slots), slots), lattice(zeros) {}

Lattice& CandidateChain::score(const Problem& problem, const Weights& weights) {
  weights.prefetch(problem.features);
  const std::size_t length = problem.candidates.size();
  std::size_t slots = 0;
  for (const auto candidates : problem.candidates)
    slots = std::max(slots, padded(candidates.size()));
  shape_ = &shapes_.try_emplace(slots, slots).first->second;
  scores_.transitions = &shape_->zeros;
  scores_.emissions.reset(length, slots);
  scores_.pairs.reset(length * pair_rows(slots), slots);
  for (std::size_t t = 0; t < length; ++t) {
    std::ranges::fill(scores_.emissions[t].subspan(problem.candidates[t].size()), forbidden);
  }

  // Only the candidates' cells are cleared and read, so the cost does not grow with the labels.
  float* by_label = by_label_.data();
  for (const Factor& factor : problem.factors) {
    const std::span<const Label> candidates = problem.candidates[factor.position];
    for (const Label label : candidates) by_label[label] = 0;
    weights.add(problem.features_of(factor), by_label);
    const std::span<float> row = row_of(factor, scores_);
    for (Slot slot = 0; slot < candidates.size(); ++slot) row[slot] += by_label[candidates[slot]];
  }
  shape_->lattice.set(scores_);
  return shape_->lattice;
}

// The derivative by any score is how often the gold path uses it, less how often the model does.
double CandidateChain::observe(std::span<const Slot> gold) {
  Lattice& lattice = shape_->lattice;
  const std::size_t slots = scores_.emissions.columns();
  gradient_.emissions.reset(gold.size(), slots);
  gradient_.emissions.add(lattice.marginals(), -1);
  gradient_.pairs.reset(gold.size() * pair_rows(slots), slots);
  unused_.reset(chain_rows(slots), slots);
  lattice.add_expectations(-1, unused_, gradient_.pairs);
  for (std::size_t t = 0; t < gold.size(); ++t) {
    gradient_.emissions[t][gold[t]] += 1;
    if (t > 0) gradient_.pairs[t * pair_rows(slots) + gold[t - 1]][gold[t]] += 1;
  }
  return lattice.score(gold) - lattice.log_partition();
}

}  // namespace tagline::sparse_crf

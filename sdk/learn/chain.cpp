#include <tagline/learn/chain.hpp>

namespace tagline::learn {

void add_path(std::span<const Label> path, float factor, Gradient& gradient) {
  const std::size_t labels = gradient.emissions.columns();
  auto previous = static_cast<std::uint32_t>(start_row(labels));
  for (std::size_t t = 0; t < path.size(); previous = path[t++]) {
    gradient.emissions[t][path[t]] += factor;
    gradient.transition(previous)[path[t]] += factor;
    if (!gradient.pairs.empty())
      gradient.pairs[t * pair_rows(labels) + previous][path[t]] += factor;
  }
  gradient.transition(static_cast<std::uint32_t>(end_row(labels)))[path.back()] += factor;
}

// loss = log Z - log Z', where Z' sums over just the paths that agree with the gold: one, if every
// label is known. The derivative of either by a score is the probability that a path uses it.
double ChainLikelihood::evaluate(Indices units, const Scores& scores, Gradient& gradient) {
  double agreeing = 0;
  if (gold_.is_complete(units)) {
    lattice_.set(scores);
    agreeing = lattice_.score(gold_[units]);
    add_path(gold_[units], -1, gradient);
  } else {
    gold_.allowed(units, allowed_);
    lattice_.set(scores, &allowed_);
    agreeing = lattice_.log_partition();
    if (!is_possible(agreeing)) return 0;  // the known labels contradict each other
    add_expectations(-1, gradient);
    lattice_.set(scores);
  }
  add_expectations(1, gradient);
  return lattice_.log_partition() - agreeing;
}

void ChainLikelihood::add_expectations(float factor, Gradient& gradient) {
  gradient.emissions.add(lattice_.marginals(), factor);
  lattice_.add_expectations(factor, gradient.all_transitions(), gradient.pairs);
}

}  // namespace tagline::learn

#include <algorithm>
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

// loss = log Z - score(gold). The derivative of log Z by a score is the probability that a path
// uses it. Lowering the right labels by the margin is the same as raising all the others.
double ChainLikelihood::evaluate(Indices units, const Scores& scores, Gradient& gradient) {
  if (!gold_.is_complete(units)) return evaluate_partial(units, scores, gradient);
  const std::span<const Label> path = gold_[units];
  if (margin_ > 0) {
    margins_.reset(path.size(), scores.emissions.columns());
    for (std::size_t t = 0; t < path.size(); ++t) margins_[t][path[t]] = -margin_;
  }
  lattice_.set(scores, margin_ > 0 ? &margins_ : nullptr);
  add_expectations(1, gradient);
  add_path(path, -1, gradient);
  // Scores far apart can underflow every path. The loss is then vast, and must not seem tiny.
  if (!is_possible(lattice_.log_partition())) return -forbidden;
  return lattice_.log_partition() - lattice_.score(path);
}

// loss = log Z - log Z', where Z' sums over just the paths that agree with what is known.
double ChainLikelihood::evaluate_partial(Indices units, const Scores& scores, Gradient& gradient) {
  gold_.allowed(units, allowed_);
  margins_.reset(allowed_.rows(), allowed_.columns());
  for (std::size_t t = 0; t < allowed_.rows(); ++t) {
    std::ranges::transform(allowed_[t], margins_.data(t),
                           [&](float score) { return is_possible(score) ? -margin_ : 0; });
  }
  allowed_.add(margins_);
  lattice_.set(scores, &allowed_);
  const double agreeing = lattice_.log_partition();
  if (!is_possible(agreeing)) return 0;  // the known labels contradict each other
  add_expectations(-1, gradient);
  lattice_.set(scores, &margins_);
  add_expectations(1, gradient);
  return is_possible(lattice_.log_partition()) ? lattice_.log_partition() - agreeing : -forbidden;
}

void ChainLikelihood::add_expectations(float factor, Gradient& gradient) {
  gradient.emissions.add(lattice_.marginals(), factor);
  lattice_.add_expectations(factor, gradient.all_transitions(), gradient.pairs);
}

}  // namespace tagline::learn

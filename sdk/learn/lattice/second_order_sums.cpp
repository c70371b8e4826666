// The probabilities in a SecondOrderLattice. It keeps no arcs, of which there may be L^3 at each
// position, but asks for their scores again.
#include <cmath>
#include <tagline/learn/lattice/second_order.hpp>
#include <utility>

namespace tagline::learn {
namespace {

// sum = log(exp(sum) + exp(term))
void log_add(double& sum, double term) {
  if (term > sum) std::swap(sum, term);
  if (is_possible(term)) sum += std::log1p(std::exp(term - sum));
}

}  // namespace

// Calls visit(from, to, score) for each arc of step t.
template <class Visit>
void SecondOrderLattice::for_each_arc(std::size_t t, const Visit& visit) {
  for (const auto from : before(t)) {
    const Label previous = states_[from].label;
    if (from == before(t).first() || previous != states_[from - 1].label) {
      next_.clear();
      for (const auto to : after(t)) {
        if (states_[to].previous != previous) continue;
        others_[next_.size()] = to;
        next_.push_back(states_[to].label);
      }
    }
    if (!next_.empty()) score_steps(t, states_[from]);
    for (std::size_t i = 0; i < next_.size(); ++i) visit(from, others_[i], step_scores_[i]);
  }
}

// alpha[t][b, c]  = sum over a of alpha[t-1][a, b] * exp(score(t, a, b, c))
// beta[t-1][a, b] = sum over c of exp(score(t, a, b, c)) * beta[t][b, c]
// Both are kept as logarithms, so nothing underflows.
void SecondOrderLattice::forward_backward() {
  if (std::exchange(summed_, true)) return;
  log_alpha_.assign(states_.size(), forbidden);
  log_alpha_[0] = 0;
  for (std::size_t t = 0; t <= length_; ++t) {
    for_each_arc(t, [&](std::uint32_t from, std::uint32_t to, float score) {
      log_add(log_alpha_[to], log_alpha_[from] + score);
    });
  }
  log_beta_.assign(after(length_).first(), forbidden);
  log_beta_.resize(states_.size(), 0);
  for (std::size_t t = length_ + 1; t-- > 0;) {
    for_each_arc(t, [&](std::uint32_t from, std::uint32_t to, float score) {
      log_add(log_beta_[from], log_beta_[to] + score);
    });
  }
  log_partition_ = log_beta_[0];

  marginals_.reset(length_, edge());
  for (std::size_t t = 0; t < length_; ++t) {
    for (const auto state : after(t)) {
      marginals_[t][states_[state].label] +=
          static_cast<float>(std::exp(log_alpha_[state] + log_beta_[state] - log_partition_));
    }
  }
}

double SecondOrderLattice::log_partition() {
  forward_backward();
  return log_partition_;
}

const Matrix& SecondOrderLattice::marginals() {
  forward_backward();
  return marginals_;
}

// The forward pass again, from `first` on, through just the states that have these labels.
double SecondOrderLattice::probability(std::size_t first, std::span<const Label> labels) {
  if (labels.size() == 1) return marginals()[first][labels[0]];
  forward_backward();
  double log_sum = forbidden;
  for (const auto from : with_label(after(first), labels[0])) {
    log_add(log_sum, log_alpha_[from] + step_score(first + 1, from, labels[1]));
  }
  for (std::size_t i = 1;; ++i) {
    const Indices states = with_label(after(first + i), labels[i]);
    std::uint32_t state = states.first();
    while (state < states.past() && states_[state].previous != labels[i - 1]) ++state;
    if (state == states.past()) return 0;
    if (i + 1 == labels.size()) return std::exp(log_sum + log_beta_[state] - log_partition_);
    log_sum += step_score(first + i + 1, state, labels[i + 1]);
  }
}

}  // namespace tagline::learn

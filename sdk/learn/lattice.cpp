#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <tagline/learn/lattice.hpp>
#include <utility>

#include "kernels.hpp"

namespace tagline::learn {
namespace {

// Gives a work matrix its shape without clearing what will be overwritten.
void shape_like(Matrix& matrix, const Matrix& model) {
  if (matrix.columns() != model.columns()) matrix.reset(0, model.columns());
  if (matrix.rows() < model.rows()) matrix.resize(model.rows());
}

}  // namespace

Lattice::Lattice(Matrix legal) : legal_(std::move(legal)), marginals_(0, legal_.columns()) {
  for (std::size_t x = 0; x < legal_.rows(); ++x) {
    std::fill(legal_.data(x) + labels(), legal_.data(x + 1), forbidden);
  }
}

void Lattice::set(const Scores& scores, const Matrix* adjustments) {
  summed_ = false;
  emissions_ = scores.emissions;
  if (adjustments != nullptr) emissions_.add(*adjustments);
  for (std::size_t t = 0; t < length(); ++t) {
    std::fill(emissions_.data(t) + labels(), emissions_.data(t + 1), forbidden);
  }

  varies_ = !scores.pairs.empty();
  if (varies_) {
    transitions_ = scores.pairs;
  } else {
    transitions_.reset(pair_rows(labels()), labels());
  }
  const Kernels& simd = kernels();
  const std::size_t block = pair_rows(labels()) * legal_.stride();
  for (const Matrix* shared : {scores.transitions, &std::as_const(legal_)}) {
    for (std::size_t at = 0; at < transitions_.cells().size(); at += block) {
      simd.add(transitions_.data() + at, shared->data(), 1, block);
    }
    add(emissions_[length() - 1], (*shared)[end_row(labels())]);
  }
  add(emissions_[0], transitions_[start_row(labels())]);
}

double Lattice::score(std::span<const Label> path) const {
  double sum = emissions_[0][path[0]];
  for (std::size_t t = 1; t < path.size(); ++t) {
    sum += double{transitions_[step(t) + path[t - 1]][path[t]]} + emissions_[t][path[t]];
  }
  return sum;
}

// best[t][y] = emission[t][y] + max over x of (best[t-1][x] + transition[x][y]).
// Each row is lowered by its maximum, so that a long sequence costs no precision.
bool Lattice::viterbi(std::vector<Label>& path) {
  const Kernels& simd = kernels();
  const std::size_t width = emissions_.stride();
  shape_like(best_, emissions_);
  std::fill_n(best_.data(), width, 0.0F);
  path.assign(length(), 0);
  for (std::size_t t = 0; t < length(); ++t) {
    if (t > 0) {
      simd.max_plus(best_.data(t), transitions_.data(step(t)), best_.data(t - 1), labels(), width);
    }
    if (!is_possible(simd.add_and_level(best_.data(t), emissions_.data(t), width))) return false;
  }
  trace_back(length(), path);
  return true;
}

float Lattice::score_through(std::size_t t, Label x, std::span<const Label> path) const {
  return best_[t][x] + (t + 1 < length() ? transitions_[step(t + 1) + x][path[t + 1]] : 0);
}

// Finding the one predecessor that matters again is cheaper than keeping all L on the way.
void Lattice::trace_back(std::size_t past, std::span<Label> path) const {
  for (std::size_t t = past; t-- > 0;) {
    Label winner = 0;
    float top = forbidden;
    for (Label x = 0; x < labels(); ++x) {
      const float candidate = score_through(t, x, path);
      winner = candidate > top ? x : winner;
      top = std::max(top, candidate);
    }
    path[t] = winner;
  }
}

// Read from the end, any path follows an earlier one, turns off at some position, and then takes
// the best way to the start. So each path found offers its turns, before its own, as candidates.
void Lattice::best_paths(std::size_t count, std::vector<Path>& paths) {
  struct Turn {
    std::size_t parent;
    std::size_t position;
    Label label;
  };
  paths.assign(1, {});
  if (count == 0 || !viterbi(paths[0].labels)) return paths.clear();
  paths[0].log_probability = std::min(0.0, score(paths[0].labels) - log_partition());

  std::multimap<double, Turn, std::greater<>> candidates;
  for (std::size_t free_before = length(); paths.size() < count;) {
    const Path& last = paths.back();
    for (std::size_t t = 0; t < free_before; ++t) {
      const float kept = score_through(t, last.labels[t], last.labels);
      for (Label x = 0; x < labels(); ++x) {
        const double value = last.log_probability + (score_through(t, x, last.labels) - kept);
        if (x == last.labels[t] || !is_possible(value)) continue;
        if (candidates.size() == count) {
          if (value <= candidates.rbegin()->first) continue;
          candidates.erase(std::prev(candidates.end()));
        }
        candidates.emplace(value, Turn{paths.size() - 1, t, x});
      }
    }
    if (candidates.empty()) return;
    const auto [value, turn] = *candidates.begin();
    candidates.erase(candidates.begin());
    Path next{paths[turn.parent].labels, value};
    next.labels[turn.position] = turn.label;
    trace_back(turn.position, next.labels);
    free_before = turn.position;
    paths.push_back(std::move(next));
  }
}

void Lattice::forward_backward() {
  if (std::exchange(summed_, true)) return;
  for (Matrix* matrix : {&exp_emissions_, &alpha_, &beta_, &onward_})
    shape_like(*matrix, emissions_);
  shape_like(exp_transitions_, transitions_);
  marginals_.resize(length());
  scales_.resize(length());
  if (forward()) return backward();
  log_partition_ = forbidden;
  for (Matrix* matrix : {&alpha_, &beta_, &onward_, &marginals_}) matrix->reset(length(), labels());
  std::ranges::fill(scales_, 1);
}

// alpha[t][y] = exp_emission[t][y] * sum over x of alpha[t-1][x] * exp_transition[x][y].
// Each row is rescaled to sum to 1, so nothing underflows. log Z is the sum of the log scales and
// of the maxima that were taken out before exponentiating.
bool Lattice::forward() {
  const Kernels& simd = kernels();
  const std::size_t width = emissions_.stride();
  log_partition_ = 0;
  for (std::size_t t = 0; t < length(); ++t) {
    log_partition_ += simd.exponentiate(exp_emissions_.data(t), emissions_.data(t), width);
  }
  std::copy_n(exp_emissions_.data(), width, alpha_.data());
  float top_transition = 0;
  for (std::size_t t = 0; t < length(); ++t) {
    if (t > 0) {
      float* into = exp_transitions_.data(step(t));
      if (t == 1 || varies_) {
        top_transition = simd.exponentiate(into, transitions_.data(step(t)), labels() * width);
      }
      simd.sum_product(alpha_.data(t), into, alpha_.data(t - 1), 1, labels(), width);
      simd.multiply(alpha_.data(t), alpha_.data(t), exp_emissions_.data(t), 1, width);
    }
    scales_[t] = simd.normalise(alpha_.data(t), width);
    if (!std::isnormal(scales_[t])) return false;
    log_partition_ += double{top_transition} + std::log(scales_[t]);
  }
  return true;
}

// onward[t][y] = exp_emission[t][y] * beta[t][y] / scale[t]
// beta[t-1][x] = sum over y of exp_transition[x][y] * onward[t][y]
// With the forward pass's scales, P(y at t) is just alpha[t][y] * beta[t][y].
void Lattice::backward() {
  const Kernels& simd = kernels();
  const std::size_t width = emissions_.stride();
  std::ranges::fill(beta_[length() - 1], 1);
  for (std::size_t t = length(); t-- > 0;) {
    if (t > 0) {
      simd.multiply(onward_.data(t), exp_emissions_.data(t), beta_.data(t), 1 / scales_[t], width);
      simd.dot_each(beta_.data(t - 1), exp_transitions_.data(step(t)), onward_.data(t), labels(),
                    width);
    }
    simd.multiply(marginals_.data(t), alpha_.data(t), beta_.data(t), 1, width);
    simd.normalise(marginals_.data(t), width);  // rounding drifts over a very long sequence
  }
}

double Lattice::log_partition() {
  forward_backward();
  return log_partition_;
}

const Matrix& Lattice::marginals() {
  forward_backward();
  return marginals_;
}

// Given the scores, the labels are a Markov chain with
// P(y at t | x at t-1) = exp_transition[x][y] * onward[t][y] / beta[t-1][x].
double Lattice::probability(std::size_t first, std::span<const Label> labels) {
  double product = marginals()[first][labels[0]];
  for (std::size_t i = 1; i < labels.size() && product > 0; ++i) {
    const std::size_t t = first + i;
    product *= double{exp_transitions_[step(t) + labels[i - 1]][labels[i]]} *
               onward_[t][labels[i]] / beta_[t - 1][labels[i - 1]];
  }
  return product;
}

// P(x at t-1, y at t) = alpha[t-1][x] * exp_transition[x][y] * onward[t][y].
void Lattice::add_expectations(float factor, Matrix& transitions, Matrix& pairs) {
  const Kernels& simd = kernels();
  const std::size_t width = emissions_.stride();
  add(transitions[start_row(labels())], marginals()[0], factor);
  add(transitions[end_row(labels())], marginals()[length() - 1], factor);
  if (varies_) add(pairs[start_row(labels())], marginals()[0], factor);

  // Where the positions share their transitions, the sum over t is taken first.
  const std::size_t together = varies_ ? 1 : length() - 1;
  expected_.reset(labels(), labels());
  for (std::size_t t = 1; t < length(); t += together) {
    for (Label x = 0; x < labels(); ++x) {
      simd.sum_product(expected_.data(x), onward_.data(t), &alpha_[t - 1][x], width, together,
                       width);
    }
    const std::size_t block = expected_.cells().size();
    simd.multiply(expected_.data(), expected_.data(), exp_transitions_.data(step(t)), 1, block);
    simd.add(transitions.data(), expected_.data(), factor, block);
    if (varies_) simd.add(pairs.data(step(t)), expected_.data(), factor, block);
  }
}

}  // namespace tagline::learn

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <tagline/learn/lattice/lattice.hpp>
#include <tagline/learn/math/top_k.hpp>
#include <utility>

#include "math/kernels.hpp"

namespace tagline::learn {
namespace {

// Rounding drifts over a long sequence, so past this many steps its marginals are normalised.
constexpr std::size_t drift_free_steps = 64;
// With more, Viterbi skips hopeless labels. It does not under a span scheme, where few are: each
// B-X is the only way into its I-X.
constexpr std::size_t max_labels_tried_in_full = 24;

// Gives a work matrix its shape without clearing what will be overwritten.
void shape_like(Matrix& matrix, const Matrix& model) {
  if (matrix.columns() != model.columns()) matrix.reset(0, model.columns());
  if (matrix.rows() < model.rows()) matrix.resize(model.rows());
}

void transpose(const Matrix& from, Matrix& square) {
  for (std::size_t x = 0; x < square.rows(); ++x) {
    for (std::size_t y = 0; y < square.rows(); ++y) square[y][x] = from[x][y];
  }
}

}  // namespace

Lattice::Lattice(Matrix legal)
    : legal_(std::move(legal)),
      columns_(labels() + 1, labels()),
      may_skip_(labels() > max_labels_tried_in_full &&
                std::ranges::all_of(legal_.cells(), is_possible)),
      exp_columns_(labels(), labels()),
      marginals_(0, labels()) {
  for (std::size_t x = 0; x < legal_.rows(); ++x) {
    std::fill(legal_.data(x) + labels(), legal_.data(x + 1), forbidden);
  }
}

void Lattice::set(const Scores& scores, const Matrix* adjustments) {
  summed_ = false;
  emissions_ = scores.emissions;
  if (adjustments != nullptr) emissions_.add(*adjustments);
  for (std::size_t y = labels(); y < emissions_.stride(); ++y) {
    for (std::size_t t = 0; t < length(); ++t) emissions_.data(t)[y] = forbidden;
  }

  set_transitions(scores);
  for (const Matrix* shared : {scores.transitions, &std::as_const(legal_)}) {
    add(emissions_[length() - 1], (*shared)[end_row(labels())]);
  }
  add(emissions_[0], transitions_[start_row(labels())]);
}

// What is derived from the transitions is kept for as long as they stay the same.
void Lattice::set_transitions(const Scores& scores) {
  const std::size_t block = pair_rows(labels()) * legal_.stride();
  const std::span<const float> shared = scores.transitions->cells().first(block);
  const bool varied = std::exchange(varies_, !scores.pairs.empty());
  if (!varied && !varies_ && !given_.empty() &&
      std::memcmp(given_.data(), shared.data(), shared.size_bytes()) == 0) {
    return;
  }
  given_.assign(shared.begin(), shared.end());
  is_column_ready_.assign(labels(), 0);
  has_all_columns_ = has_powers_ = false;
  steps_taken_ = 0;
  gains_.resize(0);
  if (varies_) {
    transitions_ = scores.pairs;
  } else {
    transitions_.reset(pair_rows(labels()), labels());
  }
  const Kernels& simd = kernels();
  for (std::size_t at = 0; at < transitions_.cells().size(); at += block) {
    simd.add(transitions_.data() + at, shared.data(), 1, block);
    simd.add(transitions_.data() + at, legal_.data(), 1, block);
  }
}

const float* Lattice::transitions_into(std::size_t t, Label y) {
  if (t == length()) return columns_.data(labels());
  if (varies_ || std::exchange(is_column_ready_[y], 1) == 0) {
    for (Label x = 0; x < labels(); ++x) columns_[y][x] = transitions_[step(t) + x][y];
  }
  return columns_.data(y);
}

double Lattice::score(std::span<const Label> path) const {
  double sum = emissions_[0][path[0]];
  for (std::size_t t = 1; t < path.size(); ++t) {
    sum += double{transitions_[step(t) + path[t - 1]][path[t]]} + emissions_[t][path[t]];
  }
  return sum;
}

void Lattice::find_gains() {
  constexpr float rounding = 0.01F;
  gains_.reset(labels(), labels());
  contenders_.resize(gains_.stride());
  for (Label y = 0; y < labels(); ++y) {
    const float* into = transitions_into(0, y);
    for (Label leader = 0; leader < labels(); ++leader) {
      float* gains = gains_.data(leader);
      const float to_beat = into[leader] - rounding;
      for (std::size_t x = 0; x < labels(); ++x) gains[x] = std::max(gains[x], into[x] - to_beat);
    }
  }
}

// The rows of best scores are levelled, so that a long sequence costs no precision.
bool Lattice::viterbi(std::vector<Label>& path) {
  const std::size_t width = emissions_.stride();
  shape_like(best_, emissions_);
  path.assign(length(), 0);
  // These cost as much as a few L steps, so they wait until the transitions have lasted as long.
  steps_taken_ += length();
  if (!has_all_columns_ && !varies_ && steps_taken_ > 4 * labels()) {
    for (Label y = 0; y < labels(); ++y) transitions_into(0, y);
    has_all_columns_ = true;
    if (may_skip_) find_gains();
  }
  const Shortcut shortcut{gains_.empty() ? nullptr : gains_.data(), contenders_.data()};
  if (!kernels().best_scores(best_.data(), emissions_.data(), transitions_.data(), step(1) * width,
                             length(), labels(), width, shortcut)) {
    return false;
  }
  trace_back(length(), path);
  return true;
}

float Lattice::score_through(std::size_t t, Label x, std::span<const Label> path) const {
  return best_[t][x] + (t + 1 < length() ? transitions_[step(t + 1) + x][path[t + 1]] : 0);
}

// Finding the one predecessor that matters again is cheaper than keeping all L on the way.
void Lattice::trace_back(std::size_t past, std::span<Label> path) {
  const Kernels& simd = kernels();
  for (std::size_t t = past; t-- > 0;) {
    if (has_all_columns_ && t + 1 < length())
      return simd.trace_back(path.data(), best_.data(), columns_.data(), t + 1, labels(),
                             best_.stride());
    const float* onward = transitions_into(t + 1, t + 1 < length() ? path[t + 1] : 0);
    const Label winner = simd.best_sum(best_.data(t), onward, best_.stride());
    path[t] = winner < labels() ? winner : 0;  // the padding wins only against a NaN
  }
}

// Read from the end, any path follows an earlier one, turns off at some position, and then takes
// the best way to the start. So each path found offers its turns, before its own, as candidates.
void Lattice::best_paths(std::size_t count, std::vector<RankedPath>& paths) {
  struct Turn {
    std::size_t parent;
    std::size_t position;
    Label label;
  };
  paths.assign(1, {});
  if (count == 0 || !viterbi(paths[0].labels)) return paths.clear();
  paths[0].log_probability = std::min(0.0, score(paths[0].labels) - log_partition());

  TopK<Turn> candidates(count);
  for (std::size_t free_before = length(); paths.size() < count;) {
    const RankedPath& last = paths.back();
    for (std::size_t t = 0; t < free_before; ++t) {
      const float kept = score_through(t, last.labels[t], last.labels);
      for (Label x = 0; x < labels(); ++x) {
        const double value = last.log_probability + (score_through(t, x, last.labels) - kept);
        if (x == last.labels[t] || !is_possible(value)) continue;
        candidates.offer(value, [&] { return Turn{paths.size() - 1, t, x}; });
      }
    }
    if (candidates.items().empty()) return;
    const auto [value, turn] = candidates.pop();
    RankedPath next{paths[turn.parent].labels, value};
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
  simd.exponentiate_each(exp_emissions_.data(), scales_.data(), emissions_.data(), length(), width);
  log_partition_ = std::accumulate(scales_.begin(), scales_.end(), 0.0);
  for (std::size_t t = 1; t < length(); ++t) {
    if (!std::exchange(has_powers_, true) || varies_) {
      top_transition_ = simd.exponentiate(exp_transitions_.data(step(t)),
                                          transitions_.data(step(t)), labels() * width);
      if (!varies_) transpose(exp_transitions_, exp_columns_);
    }
    log_partition_ += top_transition_;
  }
  if (!simd.forward(alpha_.data(), scales_.data(), exp_emissions_.data(), exp_transitions_.data(),
                    step(1) * width, length(), labels(), width)) {
    return false;
  }
  double scales = 1;
  for (std::size_t t = 0; t < length(); ++t) {
    scales *= scales_[t];
    if (scales < 1e-100 || scales > 1e100) log_partition_ += std::log(std::exchange(scales, 1));
  }
  log_partition_ += std::log(scales);
  return true;
}

// onward[t][y] = exp_emission[t][y] * beta[t][y] / scale[t]
// beta[t-1][x] = sum over y of exp_transition[x][y] * onward[t][y]
// With the forward pass's scales, P(y at t) is just alpha[t][y] * beta[t][y].
void Lattice::backward() {
  const Kernels& simd = kernels();
  const std::size_t width = emissions_.stride();
  std::ranges::fill(beta_[length() - 1], 1);
  if (varies_) {
    for (std::size_t t = length() - 1; t > 0; --t) {
      simd.multiply(onward_.data(t), exp_emissions_.data(t), beta_.data(t), 1 / scales_[t], width);
      simd.dot_each(beta_.data(t - 1), exp_transitions_.data(step(t)), onward_.data(t), labels(),
                    width);
    }
  } else {
    simd.backward(beta_.data(), onward_.data(), scales_.data(), exp_emissions_.data(),
                  exp_columns_.data(), length(), labels(), width);
  }
  simd.multiply(marginals_.data(), alpha_.data(), beta_.data(), 1, length() * width);
  for (std::size_t t = 0; t + drift_free_steps < length(); ++t)
    simd.normalise(marginals_.data(t), width);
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

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tagline/learn/random.hpp>
#include <tagline/learn/trainers.hpp>

#include "kernels.hpp"

namespace tagline::learn {

Gradient::Gradient(const Examples& examples)
    : transitions_(examples.own_rows(), examples.label_count()), is_touched_(examples.own_rows()) {}

void Gradient::reset(const Scores& scores) {
  emissions.reset(scores.emissions.rows(), transitions_.columns());
  pairs.reset(scores.pairs.rows(), transitions_.columns());
  for (const auto row : touched_rows_) {
    std::ranges::fill(transitions_[row], 0);
    is_touched_[row] = 0;
  }
  touched_rows_.clear();
}

std::span<float> Gradient::transition(std::uint32_t row) {
  if (std::exchange(is_touched_[row], 1) == 0) touched_rows_.push_back(row);
  return transitions_[row];
}

Matrix& Gradient::all_transitions() {
  for (std::uint32_t row = 0; row < transitions_.rows(); ++row) transition(row);
  return transitions_;
}

void train_online(const Examples& examples, const Objective& objective, std::optional<int> passes,
                  std::uint64_t seed, const Host& host, Matrix& weights) {
  const auto loss = objective.make_loss();
  std::vector<float> squares(weights.rows(), 1);
  const auto step = [&](std::size_t row, std::span<const float> g, float value) {
    float square = 0;
    kernels().dot_each(&square, g.data(), g.data(), 1, weights.stride());
    squares[row] += square * value * value;
    add(weights[row], g, -0.3F * value / std::sqrt(squares[row]));
  };
  std::vector<std::uint32_t> order(examples.view().sequences().size());
  std::iota(order.begin(), order.end(), 0);
  Random random(seed);
  Instance instance;
  Scores scores;
  Gradient gradient(examples);
  const std::size_t block = pair_rows(weights.columns());
  for (int pass = 1; pass <= passes.value_or(8); ++pass) {
    random.shuffle(order);
    double total = 0;
    for (const auto sequence : order) {
      const Indices units = examples.view().sequence(sequence);
      if (units.empty()) continue;
      examples.read(units, instance);
      instance.score(weights, scores);
      gradient.reset(scores);
      total += loss->evaluate(units, scores, gradient);
      for (const auto row : gradient.touched_rows()) step(row, gradient.transitions()[row], 1);
      const RowLists& seen = instance.observations;
      for (std::size_t t = 0; t < seen.size(); ++t) {
        for (std::size_t i = seen.starts[t]; i < seen.starts[t + 1]; ++i) {
          step(seen.rows[i], gradient.emissions[t], seen.value(i));
        }
      }
      for (std::size_t t = 0; t < instance.pairs.size(); ++t) {
        for (std::size_t i = instance.pairs.starts[t]; i < instance.pairs.starts[t + 1]; ++i) {
          for (std::size_t x = 0; x < block; ++x) {
            step(instance.pairs.rows[i] + x, gradient.pairs[t * block + x],
                 instance.pairs.value(i));
          }
        }
      }
    }
    host.progress(pass, passes.value_or(8), "loss", total);
    if (objective.go_on && !objective.go_on(weights)) return;
  }
}

}  // namespace tagline::learn

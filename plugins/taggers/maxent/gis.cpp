// Generalised iterative scaling (Darroch and Ratcliff 1972). If no more than C is active at once,
// then by Jensen's inequality a step d on each weight w lowers the loss by at least the sum of
//   observed * d - expected * (exp(C d) - 1) / C - l2 * ((w + d)^2 - w^2).
// Each pass takes the best d of that bound, so none raises the loss.
#include <algorithm>
#include <cmath>
#include <limits>
#include <tagline/learn/optimise/batch_objective.hpp>
#include <utility>

#include "local_classifier.hpp"

namespace tagline::maxent {
namespace {

constexpr int max_passes = 200;
// It has converged when a pass lowers the loss by less than this share.
constexpr double min_gain = 1e-5;

// C, with each feature divided by its magnitude, as BatchObjective does.
double max_active(const Examples& examples) {
  double max_sum = 0;
  Instance instance;
  const auto share_of = [&](std::uint32_t row, float value) {
    if (value >= 0) return value / examples.magnitude(row);
    throw Error(
        "'algorithm: gis' cannot learn from attributes with negative values; use online or lbfgs");
  };
  for (const auto unit : examples.view().units()) {
    examples.read({unit, unit + 1}, instance);
    double sum = 0;
    for (const RowLists* lists : {&instance.observations, &instance.pairs}) {
      for (std::size_t i = 0; i < lists->rows.size(); ++i)
        sum += share_of(lists->rows[i], lists->value(i));
    }
    for (const Instance::Block& block : instance.blocks) {
      for (std::size_t i = 0; i < block.rows.size(); ++i)
        sum += share_of(block.rows[i], block.vectors[i]);
    }
    max_sum = std::max(max_sum, sum);
  }
  return max_sum + Contexts::max_rows_at_once;
}

// Solves observed = expected * exp(C d) + 2 * l2 * (w + d).
double best_step(double observed, double expected, double active, double l2, double weight) {
  // With no penalty, a pair that was never seen would go to minus infinity, so it is no feature.
  if (l2 == 0) return observed > 0 && expected > 0 ? std::log(observed / expected) / active : 0;
  // Newton's method from above never passes the root, as the right side is convex; and the limit
  // keeps the one step from below short.
  double step = 0;
  for (int round = 0; round < 50; ++round) {
    const double scaled = step == 0 ? expected : expected * std::exp(active * step);
    const double change =
        (observed - scaled - 2 * l2 * (weight + step)) / (active * scaled + 2 * l2);
    step += std::min(change, 1 / active);
    if (std::abs(change) * active < 1e-2) break;
  }
  return step;
}

}  // namespace

void train_gis(const Examples& examples, const LocalClassifier& classifier,
               std::span<const Label> gold, Objective objective, std::optional<int> passes,
               const Host& host, Matrix& weights) {
  const double active = max_active(examples);
  // The gradient is the sum of the counts, each times its factor, and of 2 * l2 * w. A parameter's
  // own l2 depends on its feature's magnitude.
  LocalLikelihood::Factors factors{.expected = 0, .observed = 0};
  objective.make_loss = [&] {
    return std::make_unique<LocalLikelihood>(classifier, gold, factors);
  };
  BatchObjective counter(examples, objective, host, weights);
  std::vector<double> l2(counter.size());
  counter.evaluate(std::vector(counter.size(), 0.5), l2);

  factors = {.expected = 0, .observed = 1};
  std::vector<double> parameters(counter.size());
  std::vector<double> observed(counter.size());
  counter.evaluate(parameters, observed);

  factors = {.expected = 1, .observed = 0};
  std::vector<double> gradient(counter.size());
  double last_loss = std::numeric_limits<double>::infinity();
  for (int pass = 1; pass <= passes.value_or(max_passes); ++pass) {
    const double loss = counter.evaluate(parameters, gradient);
    for (std::size_t p = 0; p < parameters.size(); ++p) {
      const double expected = std::max(0.0, gradient[p] - 2 * l2[p] * parameters[p]);
      parameters[p] += best_step(observed[p], expected, active, l2[p], parameters[p]);
    }
    host.progress(pass, passes.value_or(0), "loss", loss);
    if (!passes && std::exchange(last_loss, loss) - loss < min_gain * loss) break;
  }
  counter.set_weights(parameters);
  weights.resize(examples.rows());
}

}  // namespace tagline::maxent

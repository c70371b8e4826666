#include "mixture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tagline/learn/math/random.hpp>

namespace tagline::reranker {

void weigh(std::span<const FeatureVector> hypotheses, const FeatureVector& weights,
           std::vector<double>& out) {
  out.clear();
  if (hypotheses.empty()) return;
  for (const FeatureVector& features : hypotheses) {
    out.push_back(std::inner_product(features.begin(), features.end(), weights.begin(), 0.0));
  }
  const double top = std::ranges::max(out);
  double total = 0;
  // The floor leaves every hypothesis possible.
  for (double& each : out) total += each = std::exp(std::max(each - top, -80.0));
  for (double& each : out) each /= total;
}

// The gradient is the features' expectation among the right hypotheses, less that among all.
double log_likelihood(const Case& each, const FeatureVector& weights, FeatureVector& gradient) {
  std::vector<double> probabilities;
  weigh(each.hypotheses, weights, probabilities);
  double right = 0;
  for (std::size_t h = 0; h < probabilities.size(); ++h) {
    if (each.is_right[h]) right += probabilities[h];
  }
  gradient = {};
  for (std::size_t h = 0; h < probabilities.size(); ++h) {
    const double excess = probabilities[h] * (each.is_right[h] ? 1 / right - 1 : -1);
    for (std::size_t i = 0; i < feature_count; ++i) gradient[i] += excess * each.hypotheses[h][i];
  }
  return std::log(right);
}

// AdaGrad, whose steps are so small that a few cases cannot lead it far from the usual weights.
FeatureVector tune(std::vector<Case> cases, std::uint64_t seed) {
  constexpr int passes = 20;
  constexpr double rate = 0.05;
  FeatureVector weights = usual_weights;
  FeatureVector squares;
  squares.fill(100);
  learn::Random random(seed);
  for (int pass = 0; pass < passes; ++pass) {
    random.shuffle(cases);
    for (const Case& each : cases) {
      FeatureVector gradient;
      log_likelihood(each, weights, gradient);
      for (std::size_t i = 0; i < feature_count; ++i) {
        squares[i] += gradient[i] * gradient[i];
        weights[i] += rate * gradient[i] / std::sqrt(squares[i]);
      }
    }
  }
  return weights;
}

}  // namespace tagline::reranker

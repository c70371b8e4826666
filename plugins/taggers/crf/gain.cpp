#include "gain.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::crf {

// With q = p * e^w / (1 - p + p * e^w), the probability of y once the feature is in,
//   G'(w) = hits - sum of q - w    and    G''(w) = -sum of q * (1 - q) - 1.
// G is concave, but Newton's steps can swing about its peak, so they are kept inside a bracket.
double likelihood_gain(std::span<const float> probabilities, std::size_t hits) {
  constexpr double max_weight = 30;
  constexpr double tolerance = 0.02;
  constexpr int max_steps = 30;
  const auto hit_count = static_cast<double>(hits);
  double low = std::max(hit_count - static_cast<double>(probabilities.size()), -max_weight);
  double high = std::min(hit_count, max_weight);
  double weight = 0;
  double factor = 1;
  for (int step = 0; step < max_steps; ++step) {
    double slope = hit_count - weight;
    double curvature = 1;
    for (const double p : probabilities) {
      const double q = p * factor / (1 - p + p * factor);
      slope -= q;
      curvature += q * (1 - q);
    }
    (slope > 0 ? low : high) = weight;
    const double change = slope / curvature;
    weight = weight + change >= low && weight + change <= high ? weight + change : (low + high) / 2;
    factor = std::exp(weight);
    if (std::abs(change) < tolerance) break;
  }
  double gain = hit_count * weight - weight * weight / 2;
  for (const double p : probabilities) gain -= std::log(1 - p + p * factor);
  return std::max(gain, 0.0);
}

}  // namespace tagline::crf

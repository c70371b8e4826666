#include <algorithm>
#include <cmath>
#include <numeric>
#include <tagline/learn/tagger/calibration.hpp>
#include <vector>

namespace tagline::learn {
namespace {

constexpr std::uint32_t calibration_layout = 1;

// Nearer to 0 or 1, a marginal in floats is only rounding.
constexpr double min_distance = 1e-6;
// Longer spans are too few to tell apart.
constexpr std::uint32_t max_length = 8;

using Terms = std::array<double, 4>;

Terms terms_of(double probability, std::uint32_t length) {
  const double p = std::clamp(probability, min_distance, 1 - min_distance);
  return {std::log(p), -std::log1p(-p), 1, std::log(std::min(length, max_length))};
}

double logistic_of(const Terms& weights, const Terms& terms) {
  return 1 /
         (1 + std::exp(-std::inner_product(weights.begin(), weights.end(), terms.begin(), 0.0)));
}

struct Point {
  Terms terms;
  double count;
  double right;
};

CalibrationCurve with_evidence(CalibrationCurve curve, const std::vector<Point>& points) {
  for (const auto& [terms, count, right] : points) {
    const double q = logistic_of(curve.weights, terms);
    curve.count += count;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      for (std::size_t j = 0; j < terms.size(); ++j) {
        curve.information[i][j] += count * q * (1 - q) * terms[i] * terms[j];
      }
    }
  }
  return curve;
}

}  // namespace

double CalibrationCurve::operator()(double probability, std::uint32_t length) const {
  return logistic_of(weights, terms_of(probability, length));
}

void Outcomes::add(double probability, std::uint32_t length, bool is_right) {
  constexpr double bins_per_unit = 8;
  const Terms terms = terms_of(probability, length);
  Bin& bin =
      bins_[{std::lround(bins_per_unit * (terms[0] + terms[1])), std::min(length, max_length)}];
  bin.count += 1;
  bin.right += is_right ? 1 : 0;
  bin.sum += probability;
}

// Minimises the log loss + d' (precision * I + prior.information) d / 2, where d = weights - prior.
// It is convex, so Newton's method on one weight at a time will do.
CalibrationCurve Outcomes::fit(const CalibrationCurve& prior) const {
  constexpr double precision = 4;
  constexpr double min_slope = 0.05;
  constexpr double max_step = 0.1;
  constexpr int sweeps = 200;
  // Enough to steady a small set of outcomes, and to let a large one prevail.
  constexpr double max_prior_count = 1000;
  const double trust = max_prior_count / std::max(prior.count, max_prior_count);
  std::vector<Point> points;
  points.reserve(bins_.size());
  for (const auto& [key, bin] : bins_) {
    points.push_back({terms_of(bin.sum / bin.count, key.second), bin.count, bin.right});
  }
  Terms weights = prior.weights;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      double slope = precision * (weights[i] - prior.weights[i]);
      double curvature = precision + trust * prior.information[i][i];
      for (std::size_t j = 0; j < weights.size(); ++j) {
        slope += trust * prior.information[i][j] * (weights[j] - prior.weights[j]);
      }
      for (const auto& [terms, count, right] : points) {
        const double q = logistic_of(weights, terms);
        slope += (count * q - right) * terms[i];
        curvature += count * q * (1 - q) * terms[i] * terms[i];
      }
      weights[i] -= std::clamp(slope / curvature, -max_step, max_step);
      if (i < 2) weights[i] = std::max(weights[i], min_slope);
    }
  }
  return with_evidence({weights}, points);
}

Calibration::Calibration(BlobReader& blob) {
  if (blob.value<std::uint32_t>() > calibration_layout) {
    throw Error("its calibration is damaged, or is from a later build of the plugin");
  }
  type_count = blob.value<std::uint32_t>();
  recall_bias = blob.value<float>();
  curves = blob.value<decltype(curves)>();
  BlobReader::require(std::abs(recall_bias) <= 100);
  for (const CalibrationCurve& curve : curves) {
    for (const double weight : curve.weights) BlobReader::require(std::isfinite(weight));
  }
}

void Calibration::save(BlobWriter& blob) const {
  blob.value(calibration_layout);
  blob.value(type_count);
  blob.value(recall_bias);
  blob.value(curves);
}

}  // namespace tagline::learn

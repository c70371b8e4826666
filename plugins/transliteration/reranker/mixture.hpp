// A log-linear choice among hypotheses: P(h) is proportional to exp(weights . features of h).
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tagline::reranker {

enum Feature : std::uint8_t {
  labels,
  segmentation,
  joint,
  joint_backward,
  target,
  chunks,
  unknown,
  feature_count
};
using FeatureVector = std::array<double, feature_count>;

inline constexpr std::array<std::string_view, feature_count> feature_names{
    "labels", "cuts", "joint", "joint_backward", "target", "chunks", "unknown"};
// For when there is no dev data, and where tuning starts.
inline constexpr FeatureVector usual_weights{0.6, 0.6, 0.2, 0.2, 0, 0, -10};

// Replaces `out` with the probability of each hypothesis.
void weigh(std::span<const FeatureVector> hypotheses, const FeatureVector& weights,
           std::vector<double>& out);

// The hypotheses for one record, of which at least one is right.
struct Case {
  std::vector<FeatureVector> hypotheses;
  std::vector<bool> is_right;
};

// Returns log P(a right hypothesis), and gives its derivatives by the weights.
double log_likelihood(const Case& each, const FeatureVector& weights, FeatureVector& gradient);

// The weights that make the right hypotheses likely.
FeatureVector tune(std::vector<Case> cases, std::uint64_t seed);

}  // namespace tagline::reranker

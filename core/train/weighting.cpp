#include "core/train/weighting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tagline::core {
namespace {

constexpr int max_whole_scale = 20;
constexpr double max_rounding = 0.02;
// Where no whole scale fits, the mean weight gets this many copies. Rounding then moves about 1% of
// all the weight.
constexpr double mean_copies = 25;

double copies_of(double weight, double scale) {
  return weight == 0 ? 0 : std::max(1.0, std::round(weight * scale));
}

double rounding_of(double weight, double scale) {
  return std::abs(copies_of(weight, scale) / scale - weight);
}

double copies_for_one(const std::vector<float>& weights, double mean) {
  for (int scale = 1; scale <= max_whole_scale && scale * mean <= 4 * mean_copies; ++scale) {
    const auto fits = [&](double weight) {
      return rounding_of(weight, scale) <= max_rounding * weight;
    };
    if (std::ranges::all_of(weights, fits)) return scale;
  }
  return mean_copies / mean;
}

}  // namespace

std::optional<Repeated> repeat_by_weight(const Dataset& train) {
  const std::vector<float> weights = train.sentence_weights();
  if (weights.empty()) return std::nullopt;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0) {
    throw Failure("{}: every sentence has the weight 0; give some more", train.place_of(0));
  }
  const double scale = copies_for_one(weights, total / static_cast<double>(weights.size()));
  const View view = train.view();
  constexpr double tokens_always_allowed = 1e6;
  constexpr double max_growth = 100;
  std::vector<std::uint32_t> sentences;
  double tokens = 0;
  double moved = 0;
  for (const auto sentence : view.sequences()) {
    const double copies = copies_of(weights[sentence], scale);
    tokens += copies * view.sequence(sentence).size();
    moved += rounding_of(weights[sentence], scale);
    if (moved > max_rounding * total ||
        tokens > std::max(tokens_always_allowed, max_growth * view.unit_count())) {
      const auto heaviest = std::ranges::max_element(weights) - weights.begin();
      throw Failure(
          "{}: sentences are repeated in proportion to their weights, and this weight is too large "
          "beside the others for that; bring them closer together",
          train.place_of(view.sequence(static_cast<std::uint32_t>(heaviest)).first()));
    }
    sentences.insert(sentences.end(), static_cast<std::size_t>(copies), sentence);
  }
  return Repeated{Dataset(train, sentences), scale};
}

}  // namespace tagline::core

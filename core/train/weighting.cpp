#include "core/train/weighting.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::core {
namespace {

constexpr int max_scale = 20;
constexpr double max_rounding = 0.02;
constexpr double max_growth = 100;
constexpr double tokens_always_allowed = 1e6;

// The least factor that makes every weight nearly whole.
int whole_scale(const std::vector<float>& weights) {
  for (int scale = 1; scale < max_scale; ++scale) {
    const auto is_whole = [&](double weight) {
      return std::abs(scale * weight - std::round(scale * weight)) <= max_rounding * scale * weight;
    };
    if (std::ranges::all_of(weights, is_whole)) return scale;
  }
  return max_scale;
}

}  // namespace

std::optional<Dataset> repeat_by_weight(const Dataset& train, const Context& context) {
  const std::vector<float> weights = train.sentence_weights();
  if (weights.empty()) return std::nullopt;
  const int scale = whole_scale(weights);
  const View view = train.view();
  std::vector<std::uint32_t> sentences;
  double tokens = 0;
  for (const auto sentence : view.sequences()) {
    if (weights[sentence] == 0) continue;
    const double copies = std::max(1.0, std::round(double{weights[sentence]} * scale));
    tokens += copies * view.sequence(sentence).size();
    if (tokens > std::max(tokens_always_allowed, max_growth * view.unit_count())) {
      throw Failure(
          "{}: a sentence is learnt once for each unit of its weight, and these weights are too "
          "large for that; divide them all by one number",
          train.place_of(view.sequence(sentence).first()));
    }
    sentences.insert(sentences.end(), static_cast<std::size_t>(copies), sentence);
  }
  if (sentences.empty()) {
    throw Failure("{}: every sentence has the weight 0; give some more", train.place_of(0));
  }
  if (scale > 1) {
    context.warn(fmt::format(
        "{0}: weights are multiplied by {1} to make them whole; multiply 'l1' and 'l2' by {1} too, "
        "for the penalty that they would have in CRFsuite",
        train.parts().front().source, scale));
  }
  return Dataset(train, sentences);
}

}  // namespace tagline::core

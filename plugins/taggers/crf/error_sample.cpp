#include "error_sample.hpp"

#include <algorithm>
#include <cmath>
#include <tagline/learn/math/random.hpp>

#include "gain.hpp"

namespace tagline::crf {
namespace {

// A token is an error if its right label falls this far short of certainty.
constexpr float min_shortfall = 0.2F;

}  // namespace

ErrorSample::ErrorSample(const Examples& examples, const Matrix& weights, Loss& loss,
                         std::size_t max_count, std::uint64_t seed)
    : ErrorSample(weights.columns()) {
  Random random(seed);
  Instance instance;
  Scores scores;
  Gradient gradient(examples);
  std::size_t found = 0;
  for (const Indices units : sequences_of(examples.view())) {
    if (units.empty()) continue;
    examples.read(units, instance);
    instance.score(weights, scores);
    gradient.reset(scores);
    loss.evaluate(units, scores, gradient);
    for (const auto unit : units) {
      const std::span<const float> slope = gradient.emissions[unit - units.first()];
      if (!(std::ranges::min(slope) < -min_shortfall)) continue;
      // Reservoir sampling.
      const std::size_t place = ++found <= max_count ? found - 1 : random.next() % found;
      if (place < max_count) set(place, {units, unit}, slope);
    }
  }
}

void ErrorSample::set(std::size_t place, Site site, std::span<const float> slope) {
  if (place == size()) {
    sites_.push_back(site);
    right_labels_.emplace_back();
    slopes_.resize(size());
  }
  sites_[place] = site;
  right_labels_[place] = static_cast<Label>(std::ranges::min_element(slope) - slope.begin());
  std::ranges::copy(slope, slopes_.data(place));
}

ErrorSample ErrorSample::thinned(std::uint32_t max_count) const {
  ErrorSample fewer(slopes_.columns());
  const std::size_t count = std::min(max_count, size());
  for (std::size_t place = 0; place < count; ++place) {
    const std::size_t error = place * size() / count;
    fewer.set(place, sites_[error], slopes_[error]);
  }
  return fewer;
}

std::vector<float> ErrorSample::gains(std::span<const Firing> firings, std::uint32_t min_count,
                                      std::vector<std::uint32_t>& firsts) const {
  // Each feature's firings are chained together, from its first.
  constexpr std::uint32_t end = KeyTable::absent;
  std::vector<std::uint32_t> next(firings.size(), end);
  KeyTable first_of;
  firsts.clear();
  for (std::uint32_t i = 0; i < firings.size(); ++i) {
    const std::uint32_t first = first_of.find(firings[i].key);
    if (first == KeyTable::absent) {
      first_of.insert(firings[i].key, i);
      firsts.push_back(i);
    } else {
      next[i] = std::exchange(next[first], i);
    }
  }

  std::vector<float> gains(firings.size());
  std::vector<std::uint32_t> errors;
  std::vector<float> probabilities;
  Matrix sum;
  std::size_t kept = 0;
  for (const std::uint32_t first : firsts) {
    errors.clear();
    for (auto i = first; i != end; i = next[i]) errors.push_back(firings[i].error);
    if (errors.size() < min_count) continue;
    const float shared = gain(errors, sum, probabilities);
    for (auto i = first; i != end; i = next[i]) gains[i] = shared;
    firsts[kept++] = first;
  }
  firsts.resize(kept);
  return gains;
}

// Tries just the label on which the likelihood is steepest.
float ErrorSample::gain(std::span<const std::uint32_t> errors, Matrix& sum,
                        std::vector<float>& probabilities) const {
  sum.reset(1, slopes_.columns());
  for (const auto error : errors) add(sum[0], slopes_[error]);
  const std::span<const float> slope = sum[0];
  const auto label = static_cast<Label>(
      std::ranges::max_element(slope, {}, [](float each) { return std::abs(each); }) -
      slope.begin());
  std::size_t hits = 0;
  probabilities.clear();
  for (const auto error : errors) {
    const bool is_hit = right_labels_[error] == label;
    hits += is_hit ? 1 : 0;
    probabilities.push_back(std::clamp(slopes_[error][label] + (is_hit ? 1.F : 0.F), 0.F, 1.F));
  }
  return static_cast<float>(likelihood_gain(probabilities, hits));
}

}  // namespace tagline::crf

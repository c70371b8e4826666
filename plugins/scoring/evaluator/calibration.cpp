#include "calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tagline::evaluator {
namespace {

enum BinSum : std::uint8_t { bin_size, bin_score, bin_right };

std::string name_of_sum(std::size_t bin, std::size_t sum) {
  constexpr std::array names{"size", "score", "right"};
  return fmt::format("bin_{}_{}", bin, names[sum]);
}

}  // namespace

void ScoreCounter::add(float score, bool is_right) {
  if (std::isnan(score) || score < 0 || score > 1) return;  // it is no probability
  auto& sums = sums_[static_cast<std::size_t>(std::max(std::ceil(score * score_bins) - 1, 0.0F))];
  sums[bin_size] += 1;
  sums[bin_score] += score;
  sums[bin_right] += is_right ? 1 : 0;
}

void ScoreCounter::flush() {
  for (std::size_t bin = 0; bin < score_bins; ++bin) {
    if (sums_[bin][bin_size] == 0) continue;
    auto& symbols = symbols_[bin];
    if (!symbols) {
      symbols.emplace();
      for (std::size_t sum = 0; sum < 3; ++sum)
        (*symbols)[sum] = out_.symbol(name_of_sum(bin, sum));
    }
    for (std::size_t sum = 0; sum < 3; ++sum)
      out_.add((*symbols)[sum], static_cast<float>(sums_[bin][sum]));
    sums_[bin] = {};
  }
}

// The expected calibration error: the sum over the bins of |scores - right|, over the predictions.
std::string report_calibration(Dictionary names, std::span<const double> sums, Report& report) {
  double size = 0;
  double gap = 0;
  std::array<double, 3> bin_sums{};
  for (std::size_t bin = 0; bin < score_bins; ++bin) {
    bin_sums = {};
    for (std::size_t sum = 0; sum < 3; ++sum) {
      const std::string wanted = name_of_sum(bin, sum);
      for (const Symbol name : names.symbols())
        bin_sums[sum] += names[name] == wanted ? sums[name] : 0;
    }
    size += bin_sums[bin_size];
    gap += std::abs(bin_sums[bin_score] - bin_sums[bin_right]);
  }
  if (size == 0) return {};
  report.number({"calibration_error"}, gap / size);
  const std::string line = fmt::format("calibration error {:.2f}%", 100 * gap / size);
  const auto [confident, score, right] = bin_sums;
  report.number({"confident"}, confident);
  if (confident == 0) return line + "\n";
  report.number({"confident_mean_score"}, score / confident);
  report.number({"confident_precision"}, right / confident);
  return fmt::format("{}; {} scored above 0.9, at {:.2f}% on average, and {:.2f}% are right\n",
                     line, confident, 100 * score / confident, 100 * right / confident);
}

}  // namespace tagline::evaluator

// Whether the scores of the predictions are as high as the share of them that is right.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <tagline/abilities.hpp>

namespace tagline::evaluator {

// Scores go in bins of equal width, so the last holds those above 0.9.
inline constexpr std::size_t score_bins = 10;

// Writes, for each sentence and bin, how many predictions there are, their summed scores, and how
// many are right.
class ScoreCounter {
 public:
  explicit ScoreCounter(Values& out) : out_(out) {}

  void add(float score, bool is_right);
  // Ends a sentence.
  void flush();

 private:
  Values& out_;
  std::array<std::array<double, 3>, score_bins> sums_{};
  std::array<std::optional<std::array<Symbol, 3>>, score_bins> symbols_;
};

// Reports nothing, and returns no text, if no prediction had a score.
std::string report_calibration(Dictionary names, std::span<const double> sums, Report& report);

}  // namespace tagline::evaluator

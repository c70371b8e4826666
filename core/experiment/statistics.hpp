// Intervals and tests by resampling counts. What the counts mean is the evaluator's business.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/experiment/records.hpp"

namespace tagline::core::experiment {

// From the sum of each column to the value of each metric.
using Measure = std::function<std::vector<double>(std::span<const double> sums)>;

// Gives the tables the same columns.
void align(std::span<Counts> tables);

// Each column's sum, with row r counted weights[r] times; once if `weights` is empty.
std::vector<double> column_sums(const Counts& counts, std::span<const std::uint32_t> weights = {});

struct Interval {
  double mean = 0;
  double low = 0;
  double high = 0;
};

// Below, a system is one table for each seed. All have the same rows and columns.

// Each metric's mean over seeds, with a 95% percentile interval from resampling both the sentences
// and the seeds.
std::vector<Interval> bootstrap(std::span<const Counts> system, const Measure& measure,
                                std::uint32_t resamples);

// For each metric, the two-sided p of the difference between two systems' means.
std::vector<double> paired_test(std::span<const Counts> first, std::span<const Counts> second,
                                const Measure& measure, std::uint32_t resamples);

}  // namespace tagline::core::experiment

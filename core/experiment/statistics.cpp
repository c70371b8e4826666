#include "core/experiment/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

namespace tagline::core::experiment {
namespace {

using Values = std::vector<double>;

// The standard fixes this engine's numbers but not its distributions', so none of those is used.
// Every comparison draws the same ones: a row does not change when another variant is added.
using Random = std::mt19937_64;

// Above 0 and at most 1.
double uniform(Random& random) { return static_cast<double>((random() >> 11) + 1) * 0x1p-53; }

// By the polar method, which for infinite freedom becomes Box and Muller's.
double student_t(Random& random, double freedom) {
  const double radius = std::sqrt(freedom * (std::pow(uniform(random), -2 / freedom) - 1));
  return radius * std::cos(2 * std::numbers::pi * uniform(random));
}

Values mean_of(const std::vector<Values>& samples) {
  Values mean(samples[0].size());
  for (const Values& sample : samples) {
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += sample[i];
  }
  for (double& value : mean) value /= static_cast<double>(samples.size());
  return mean;
}

// The standard error of each of `mean`; 0 for one sample.
Values error_of(const Values& mean, const std::vector<Values>& samples) {
  Values errors(mean.size());
  const auto count = static_cast<double>(samples.size());
  for (std::size_t i = 0; i < mean.size() && count > 1; ++i) {
    for (const Values& sample : samples) errors[i] += (sample[i] - mean[i]) * (sample[i] - mean[i]);
    errors[i] = std::sqrt(errors[i] / (count - 1) / count);
  }
  return errors;
}

Values plus(Values values, const Values& others, double factor) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += factor * others[i];
  return values;
}

}  // namespace

void align(std::span<Counts> tables) {
  Names names;
  std::map<std::string, std::uint32_t> numbers;
  for (Counts& table : tables) {
    std::vector<std::uint32_t> renumbered;
    for (const auto& name : table.names) {
      const auto [entry, is_new] = numbers.try_emplace(name, names.size());
      if (is_new) names.push_back(name);
      renumbered.push_back(entry->second);
    }
    for (auto& column : table.columns) column = renumbered[column];
  }
  for (Counts& table : tables) table.names = names;
}

Values column_sums(const Counts& counts, std::span<const std::uint32_t> weights) {
  Values sums(counts.names.size());
  for (std::size_t row = 0; row < counts.rows(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    if (weight == 0) continue;
    for (auto item = counts.row_starts[row]; item < counts.row_starts[row + 1]; ++item) {
      sums[counts.columns[item]] += weight * counts.values[item];
    }
  }
  return sums;
}

std::vector<Interval> bootstrap(std::span<const Counts> system, const Measure& measure,
                                std::uint32_t resamples) {
  std::vector<Values> by_seed;
  for (const Counts& seed : system) by_seed.push_back(measure(column_sums(seed)));
  const Values means = mean_of(by_seed);

  Random random;
  std::vector<std::uint32_t> weights(system[0].rows());
  std::vector<Values> draws(means.size());
  for (std::uint32_t round = 0; round < resamples; ++round) {
    std::ranges::fill(weights, 0);
    for (std::size_t i = 0; i < weights.size(); ++i) ++weights[random() % weights.size()];
    for (Values& values : by_seed) {
      values = measure(column_sums(system[random() % system.size()], weights));
    }
    const Values draw = mean_of(by_seed);
    for (std::size_t metric = 0; metric < draw.size(); ++metric) {
      draws[metric].push_back(draw[metric]);
    }
  }

  std::vector<Interval> intervals;
  const std::uint32_t tail = resamples / 40;
  for (std::size_t metric = 0; metric < means.size(); ++metric) {
    Values& sorted = draws[metric];
    std::ranges::sort(sorted);
    intervals.push_back({means[metric], sorted[tail], sorted[resamples - 1 - tail]});
  }
  return intervals;
}

// If the systems are equally good, their difference is chance of two kinds. The choice of sentences
// is drawn by swapping the systems' rows for a random half of them, under all seeds at once, since
// seeds share their test sentences. The choice of seeds is drawn as Student's t times the standard
// error of the seeds' differences. p is the share of draws whose sum is as large as the difference
// seen, counting that one too.
Values paired_test(std::span<const Counts> first, std::span<const Counts> second,
                   const Measure& measure, std::uint32_t resamples) {
  const auto sums_of = [](const Counts& seed) { return column_sums(seed); };
  const auto first_sums = transformed(first, sums_of);
  const auto second_sums = transformed(second, sums_of);

  std::vector<std::uint32_t> is_swapped(first[0].rows());
  const auto differences = [&] {
    std::vector<Values> by_seed;
    for (std::size_t seed = 0; seed < first.size(); ++seed) {
      const Values moved =
          plus(column_sums(second[seed], is_swapped), column_sums(first[seed], is_swapped), -1);
      by_seed.push_back(plus(measure(plus(first_sums[seed], moved, 1)),
                             measure(plus(second_sums[seed], moved, -1)), -1));
    }
    return by_seed;
  };
  const Values seen = mean_of(differences());
  const Values errors = error_of(seen, differences());

  constexpr double rounding = 1e-12;
  const auto freedom = static_cast<double>(first.size() - 1);
  Random random;
  Values p(seen.size(), 1);
  for (std::uint32_t round = 0; round < resamples; ++round) {
    for (auto& swapped : is_swapped) swapped = random() & 1;
    const double t = freedom > 0 ? student_t(random, freedom) : 0;
    const Values draw = plus(mean_of(differences()), errors, t);
    for (std::size_t metric = 0; metric < p.size(); ++metric) {
      if (std::abs(draw[metric]) >= std::abs(seen[metric]) - rounding) ++p[metric];
    }
  }
  for (double& value : p) value /= resamples + 1;
  return p;
}

}  // namespace tagline::core::experiment

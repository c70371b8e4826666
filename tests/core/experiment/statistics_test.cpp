#include "core/experiment/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace tagline::core::experiment {
namespace {

// A row for each sentence of `tokens` tokens, with how many of them are right.
Counts table_of(const std::vector<int>& right, int tokens) {
  Counts counts{{"right", "tokens"}};
  for (const int count : right) {
    counts.columns.insert(counts.columns.end(), {0, 1});
    counts.values.insert(counts.values.end(), {float(count), float(tokens)});
    counts.row_starts.push_back(counts.columns.size());
  }
  return counts;
}

std::vector<double> accuracy(std::span<const double> sums) { return {sums[0] / sums[1]}; }

struct Simulation {
  int seeds = 1;
  double seed_spread = 0;  // how much better or worse a seed makes a whole model
  double gain = 0;         // of the second system

  // Sentences differ in how hard they are for both systems, and for each under all its seeds.
  double rejection_rate(int trials) const {
    std::mt19937_64 random(7);
    const auto around = [&](double spread) {
      return spread * (double(random() % 2001) / 1000 - 1);
    };
    const auto system = [&](std::vector<double> ease, double advantage) {
      for (double& each : ease) each += advantage + around(0.1);
      std::vector<Counts> tables;
      for (int seed = 0; seed < seeds; ++seed) {
        const double luck = around(seed_spread);
        std::vector<int> right;
        right.reserve(ease.size());
        for (const double each : ease) right.push_back(int(100 * (each + luck + around(0.03))));
        tables.push_back(table_of(right, 100));
      }
      return tables;
    };
    int rejections = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::vector<double> ease(40);
      for (double& each : ease) each = 0.5 + around(0.2);
      const auto first = system(ease, 0);
      rejections += paired_test(first, system(ease, gain), accuracy, 199)[0] <= 0.05;
    }
    return double(rejections) / trials;
  }
};

TEST(PairedTest, GivesExactlyOneForASystemAgainstItself) {
  const std::vector system{table_of({1, 5, 3}, 5), table_of({2, 0, 3}, 5)};
  EXPECT_EQ(paired_test(system, system, accuracy, 500)[0], 1);
}

TEST(PairedTest, MatchesTheExactSignTest) {
  // One system wins on 8 sentences and the other on 2: p = 2 (1 + 10 + 45) / 1024.
  const std::vector first{table_of({1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 1, 0}, 1)};
  const std::vector second{table_of({0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0}, 1)};
  EXPECT_NEAR(paired_test(first, second, accuracy, 20000)[0], 112.0 / 1024, 0.007);
}

TEST(PairedTest, BecomesStudentsTestWhereOnlySeedsVary) {
  // Differences of 1, 2 and 3 give t = 2 sqrt(3) on 2 degrees of freedom: p = 1 - t / sqrt(2 +
  // t^2).
  const auto flat = [](int right) { return table_of(std::vector(400, right), 10); };
  const std::vector first{flat(6), flat(7), flat(8)};
  const std::vector second{flat(5), flat(5), flat(5)};
  EXPECT_NEAR(paired_test(first, second, accuracy, 5000)[0], 1 - std::sqrt(12.0 / 14), 0.012);
}

TEST(PairedTest, HoldsItsFalsePositiveRate) {
  // The bounds are 2.5 standard errors of the simulation from 0.05.
  EXPECT_NEAR(Simulation{}.rejection_rate(1000), 0.05, 0.017);
  EXPECT_LT(Simulation{.seeds = 3}.rejection_rate(500), 0.074);
  EXPECT_LT((Simulation{.seeds = 3, .seed_spread = 0.1}.rejection_rate(500)), 0.074);
}

TEST(PairedTest, FindsARealGain) {
  EXPECT_GT((Simulation{.seeds = 3, .seed_spread = 0.01, .gain = 0.08}.rejection_rate(50)), 0.9);
}

TEST(Bootstrap, MatchesTheBinomialInterval) {
  std::vector right(400, 1);
  std::fill_n(right.begin(), 100, 0);
  const Interval interval = bootstrap(std::vector{table_of(right, 1)}, accuracy, 4000)[0];
  const double margin = 1.96 * std::sqrt(0.75 * 0.25 / 400);
  EXPECT_EQ(interval.mean, 0.75);
  EXPECT_NEAR(interval.low, 0.75 - margin, 0.004);
  EXPECT_NEAR(interval.high, 0.75 + margin, 0.004);
}

}  // namespace
}  // namespace tagline::core::experiment

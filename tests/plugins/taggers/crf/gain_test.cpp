#include "plugins/taggers/crf/gain.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <tagline/learn/math/random.hpp>
#include <vector>

namespace {

using tagline::crf::likelihood_gain;

// The log-likelihood of the tokens' being y or not, once a weight is added to y's score.
double log_posterior(const std::vector<float>& probabilities, std::size_t hits, double weight) {
  double sum = -weight * weight / 2;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    const double of_y = probabilities[i] * std::exp(weight);
    const double of_others = 1.0 - probabilities[i];
    sum += std::log((i < hits ? of_y : of_others) / (of_y + of_others));
  }
  return sum;
}

TEST(LikelihoodGain, MatchesTheBestWeightOnAGrid) {
  tagline::learn::Random random(7);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<float> probabilities(1 + random.next() % 40);
    for (float& p : probabilities) {
      const double uniform = static_cast<double>(1 + random.next() % 998) / 1000;
      p = static_cast<float>(std::pow(uniform, 1 + trial % 6));
    }
    const std::size_t hits = random.next() % (probabilities.size() + 1);
    double best = log_posterior(probabilities, hits, 0);
    const double before = best;
    for (int step = -1000; step <= 2000; ++step) {
      best = std::max(best, log_posterior(probabilities, hits, step / 100.0));
    }
    EXPECT_NEAR(likelihood_gain(probabilities, hits), best - before, 1e-3) << trial;
  }
}

TEST(LikelihoodGain, IsBoundedByThePriorWhereTheModelIsCertain) {
  // G(w) = 3w - w^2 / 2, and its mirror image.
  EXPECT_NEAR(likelihood_gain(std::vector<float>(3, 0), 3), 4.5, 1e-6);
  EXPECT_NEAR(likelihood_gain(std::vector<float>(3, 1), 0), 4.5, 1e-6);
  EXPECT_TRUE(std::isfinite(likelihood_gain(std::vector<float>(5000, 0), 5000)));
}

}  // namespace

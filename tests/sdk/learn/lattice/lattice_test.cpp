#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <tagline/learn/lattice/lattice.hpp>

namespace {

using namespace tagline::learn;

// A random chain, and all its legal paths by brute force, the best first.
struct SmallChain {
  SmallChain(std::size_t length, std::size_t labels, bool varies, std::mt19937& random)
      : transitions(chain_rows(labels), labels), legal(chain_rows(labels), labels) {
    scores.emissions.reset(length, labels);
    scores.pairs.reset(varies ? length * pair_rows(labels) : 0, labels);
    scores.transitions = &transitions;
    for (Matrix* matrix : {&scores.emissions, &scores.pairs, &transitions}) {
      for (std::size_t row = 0; row < matrix->rows(); ++row) {
        for (float& cell : (*matrix)[row]) cell = std::normal_distribution<float>(0, 2)(random);
      }
    }
    for (std::size_t x = 0; x < legal.rows(); ++x) {
      for (Label y = 1; y < labels; ++y) legal[x][y] = random() % 5 == 0 ? forbidden : 0;
    }
    enumerate();
  }

  void enumerate() {
    paths.clear();
    partition = 0;
    extend({}, 0);
    for (const RankedPath& path : paths) partition += std::exp(path.log_probability);
    for (RankedPath& path : paths) path.log_probability -= std::log(partition);
    std::ranges::sort(paths, std::greater(), &RankedPath::log_probability);
  }

  void extend(std::vector<Label> path, double score) {
    const std::size_t labels = legal.columns();
    const std::size_t t = path.size();
    const std::size_t x = t == 0 ? start_row(labels) : path.back();
    if (t == scores.emissions.rows()) {
      score += double{transitions[end_row(labels)][x]} + legal[end_row(labels)][x];
      if (is_possible(score)) paths.push_back({path, score});
      return;
    }
    path.push_back(0);
    for (Label& y = path.back(); y < labels; ++y) {
      const double pair = scores.pairs.empty() ? 0 : scores.pairs[t * pair_rows(labels) + x][y];
      extend(path, score + scores.emissions[t][y] + transitions[x][y] + legal[x][y] + pair);
    }
  }

  double probability(std::size_t first, const std::vector<Label>& run) const {
    double sum = 0;
    for (const RankedPath& path : paths) {
      if (std::equal(run.begin(), run.end(), &path.labels[first]))
        sum += std::exp(path.log_probability);
    }
    return sum;
  }

  Scores scores;
  Matrix transitions;
  Matrix legal;
  std::vector<RankedPath> paths;
  double partition = 0;
};

void expect_same_paths(const SmallChain& chain, Lattice& lattice) {
  std::vector<Label> best;
  ASSERT_TRUE(lattice.viterbi(best));
  EXPECT_EQ(best, chain.paths[0].labels);
  std::vector<RankedPath> ranked;
  lattice.best_paths(12, ranked);
  ASSERT_EQ(ranked.size(), std::min<std::size_t>(12, chain.paths.size()));
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    EXPECT_EQ(ranked[i].labels, chain.paths[i].labels);
    EXPECT_NEAR(ranked[i].log_probability, chain.paths[i].log_probability, 1e-4);
  }
}

void expect_same_sums(const SmallChain& chain, Lattice& lattice) {
  EXPECT_NEAR(lattice.log_partition(), std::log(chain.partition), 1e-4);
  const std::vector<Label>& likely = chain.paths[0].labels;
  for (std::size_t t = 0; t < likely.size(); ++t) {
    for (Label y = 0; y < chain.legal.columns(); ++y) {
      EXPECT_NEAR(lattice.marginals()[t][y], chain.probability(t, {y}), 1e-5);
    }
    const std::vector<Label> rest(&likely[t], likely.data() + likely.size());
    EXPECT_NEAR(lattice.probability(t, rest), chain.probability(t, rest), 1e-5);
  }
}

TEST(Lattice, MatchesEnumerationOnEverySimdTarget) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    std::mt19937 random(1);
    for (const auto& [length, labels] :
         {std::pair{1, 1}, {4, 1}, {1, 5}, {7, 2}, {5, 3}, {3, 8}, {3, 9}, {2, 23}, {2, 70}}) {
      for (const bool varies : {false, true}) {
        const SmallChain chain(length, labels, varies, random);
        Lattice lattice(chain.legal);
        lattice.set(chain.scores);
        expect_same_paths(chain, lattice);
        expect_same_sums(chain, lattice);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// A lattice begins to skip hopeless labels once it has used the same transitions for a while.
TEST(Lattice, SkippingLabelsLosesNoPathOnAnySimdTarget) {
  constexpr std::size_t labels = 27;
  std::mt19937 random(2);
  SmallChain chain(2, labels, false, random);
  chain.legal.reset(chain_rows(labels), labels);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    Lattice lattice(chain.legal);
    for (int round = 0; round < 160; ++round) {
      std::normal_distribution<float> score(0, static_cast<float>(1 + round % 8));
      Matrix& changed = round % 80 == 0 ? chain.transitions : chain.scores.emissions;
      for (std::size_t row = 0; row < changed.rows(); ++row) {
        for (float& cell : changed[row]) cell = score(random);
      }
      chain.enumerate();
      lattice.set(chain.scores);
      expect_same_paths(chain, lattice);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Lattice, KeepsItsPrecisionOverALongSequence) {
  constexpr std::size_t length = 200000;
  const Matrix nothing(chain_rows(2), 2);
  Scores scores{Matrix(length, 2), {}, &nothing};
  for (std::size_t t = 0; t < length; ++t) {
    scores.emissions[t][t % 2] = -500;
    scores.emissions[t][1 - t % 2] = -500.125F;
  }
  Lattice lattice(nothing);
  lattice.set(scores);
  std::vector<RankedPath> ranked;
  lattice.best_paths(2, ranked);
  for (std::size_t t = 0; t < length; ++t) ASSERT_EQ(ranked[0].labels[t], t % 2);
  EXPECT_NEAR(ranked[0].log_probability - ranked[1].log_probability, 0.125, 1e-4);
  EXPECT_NEAR(lattice.log_partition() / length, -500 + std::log1p(std::exp(-0.125)), 1e-5);
  EXPECT_NEAR(lattice.marginals()[0][0], 1 / (1 + std::exp(-0.125)), 1e-5);
}

TEST(Lattice, SaysWhenEveryPathIsForbidden) {
  Matrix legal(chain_rows(1), 1);
  legal[0][0] = forbidden;
  const Matrix nothing(chain_rows(1), 1);
  Lattice lattice(legal);
  lattice.set({Matrix(3, 1), {}, &nothing});
  std::vector<Label> path;
  EXPECT_FALSE(lattice.viterbi(path));
  EXPECT_FALSE(is_possible(lattice.log_partition()));
}

}  // namespace

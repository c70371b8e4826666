#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <tagline/learn/math/random.hpp>
#include <tagline/testing.hpp>

#include "alignment.hpp"
#include "tests/support/files.hpp"

namespace tagline::aligner {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Alignment = std::vector<Piece>;

constexpr LinkRules rules{3, 2, 0.7};

// Some are empty, and some cannot be aligned.
std::vector<Pair> random_pairs() {
  learn::Random random(1);
  const std::array letters{random.next(), random.next(), random.next()};
  std::vector<Pair> pairs(60);
  for (Pair& pair : pairs) {
    for (auto n = random.next() % 7; n > 0; --n) pair.source.push_back(letters[random.next() % 3]);
    for (auto n = random.next() % 6; n > 0; --n) pair.target.push_back(letters[random.next() % 2]);
  }
  return pairs;
}

std::vector<Alignment> all_alignments(const Pair& pair, std::uint32_t i = 0, std::uint32_t j = 0) {
  if (i > 0 && i == pair.source.size() && j == pair.target.size()) return {{}};
  std::vector<Alignment> all;
  for (auto k = i + 1; k <= i + rules.max_source && k <= pair.source.size(); ++k) {
    for (auto l = j + 1; l <= j + rules.max_target && l <= pair.target.size(); ++l) {
      for (Alignment& rest : all_alignments(pair, k, l)) {
        rest.insert(rest.begin(), Piece{{i, k}, {j, l}});
        all.push_back(rest);
      }
    }
  }
  return all;
}

std::map<std::uint64_t, double> probabilities_of(const LinkEstimator& estimator) {
  std::map<std::uint64_t, double> all;
  for (const auto& link : estimator.links()) all[link.key] = link.probability;
  return all;
}

double weight_of(const Pair& pair, const Alignment& alignment,
                 const std::map<std::uint64_t, double>& probabilities) {
  double weight = 1;
  for (const Piece piece : alignment) {
    weight *= probabilities.at(link_key(pair, piece)) * std::exp(-0.7 * (size_of(piece) - 2));
  }
  return weight;
}

TEST(LinkEstimator, PosteriorsMatchExhaustiveSums) {
  const auto pairs = random_pairs();
  LinkEstimator estimator(pairs, rules);
  estimator.step();
  const auto probabilities = probabilities_of(estimator);
  double likelihood = 0;
  std::map<std::uint64_t, double> counts;
  for (const Pair& pair : pairs) {
    const auto alignments = all_alignments(pair);
    double total = 0;
    for (const auto& each : alignments) total += weight_of(pair, each, probabilities);
    if (total > 0) likelihood += std::log(total);
    for (const auto& each : alignments) {
      const double posterior = weight_of(pair, each, probabilities) / total;
      for (const Piece piece : each) counts[link_key(pair, piece)] += posterior;
    }
  }
  EXPECT_NEAR(estimator.step(), likelihood, 1e-9);
  ASSERT_EQ(estimator.links().size(), counts.size());
  for (const auto& link : estimator.links()) EXPECT_NEAR(link.count, counts[link.key], 1e-9);
}

TEST(LinkEstimator, NeverLowersTheLikelihood) {
  LinkEstimator estimator(random_pairs(), rules);
  const double first = estimator.step();
  double last = first;
  for (int pass = 0; pass < 40; ++pass) {
    const double next = estimator.step();
    EXPECT_GE(next, std::exchange(last, next) - 1e-9);
  }
  EXPECT_GT(last, first + 10);
}

TEST(BestAlignment, MatchesExhaustiveSearch) {
  const auto pairs = random_pairs();
  LinkEstimator estimator(pairs, rules);
  estimator.step();
  const auto probabilities = probabilities_of(estimator);
  for (const Pair& pair : pairs) {
    double best = 0;
    for (const auto& each : all_alignments(pair)) {
      best = std::max(best, weight_of(pair, each, probabilities));
    }
    const Alignment found = best_alignment(pair, rules, [&](Piece piece) {
      return std::log(probabilities.at(link_key(pair, piece)));
    });
    EXPECT_NEAR(found.empty() ? 0 : weight_of(pair, found, probabilities), best, best * 1e-9);
  }
}

TEST(Aligner, TeachesChunksAndCountsWhatItSkips) {
  const testing::Layers data{{"word", {"s h a", "a", "a", "s h o", "o x", "o"}},
                             {"gold:values", {"S A", "A", "A B C", "S O", "O K S", "O"}}};
  testing::StageTester aligner(tests::plugin_path("aligner"));
  aligner.train(data);
  auto taught = aligner.teach(data);
  EXPECT_THAT(taught["stage"], ElementsAre("S[0,2) A[2,3)", "A[0,1)", "", "S[0,2) O[2,3)",
                                           "O[0,1) KS[1,2)", "O[0,1)"));
  EXPECT_EQ(taught["stage.cuts"][0], "B L U");
  EXPECT_THAT(taught["kept"], ElementsAre("1", "1", "0", "1", "1", "1"));
  EXPECT_THAT(aligner.warnings(), ElementsAre(HasSubstr("skipped 1 of 6 pairs, first pair 3")));
  EXPECT_THAT(aligner.teach({{"word", {"a z"}}, {"gold:values", {"A Z"}}})["stage"],
              ElementsAre("A[0,1) Z[1,2)"));
}

}  // namespace
}  // namespace tagline::aligner

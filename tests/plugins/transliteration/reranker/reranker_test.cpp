#include <gmock/gmock.h>

#include <cmath>
#include <tagline/learn/math/random.hpp>
#include <tagline/testing.hpp>

#include "mixture.hpp"
#include "ngram_model.hpp"
#include "tests/support/files.hpp"

namespace tagline::reranker {
namespace {

constexpr std::uint64_t a = 0x243F6A8885A308D3;
constexpr std::uint64_t b = 0x13198A2E03707344;
constexpr std::uint64_t unseen = 0xA4093822299F31D0;

// Of every sequence that goes on from `tokens` with at most `room` more.
double total_probability(const NgramModel& model, Tokens& tokens, int room) {
  double sum = std::exp(model.log_probability(tokens));
  if (room == 0) return sum;
  for (const auto token : {a, b, unseen}) {
    tokens.push_back(token);
    sum += total_probability(model, tokens, room - 1);
    tokens.pop_back();
  }
  return sum;
}

TEST(NgramModel, AllSequencesSumToOne) {
  std::vector<Tokens> corpus{{a}, {a, b}, {b}, {a, a}, {a, b}, {b, a, b}};
  corpus.resize(30);
  for (const std::size_t order : {1, 2, 3, 5}) {
    const auto table = NgramModel::estimate(corpus, order);
    Tokens tokens;
    EXPECT_NEAR(total_probability(NgramModel(table, order), tokens, 10), 0.995, 0.0051) << order;
  }
}

TEST(NgramModel, MatchesAWorkedExample) {
  // The bigrams ^a and a$ occur once. So do both unigrams, and at either order the discount is
  // 1 - 2 * (3/5) * (1/3) = 0.6. The uniform choice is among a, $ and the unseen.
  const auto table = NgramModel::estimate(std::vector<Tokens>{{a}}, 2);
  const NgramModel model(table, 2);
  const double unigram = 0.4 / 2 + 0.6 / 3;
  EXPECT_NEAR(model.log_probability(Tokens{a}), 2 * std::log(0.4 + 0.6 * unigram), 1e-6);
  EXPECT_NEAR(model.log_probability(Tokens{b}), std::log(0.6 * 0.6 / 3 * unigram), 1e-6);
}

TEST(Mixture, GradientMatchesFiniteDifferences) {
  learn::Random random(1);
  Case each{std::vector<FeatureVector>(5), {true, false, true, false, false}};
  for (FeatureVector& features : each.hypotheses) {
    for (double& clue : features) clue = static_cast<double>(random.next() % 100) / 200;
  }
  FeatureVector gradient;
  FeatureVector unused;
  const double likelihood = log_likelihood(each, usual_weights, gradient);
  for (std::size_t i = 0; i < feature_count; ++i) {
    FeatureVector moved = usual_weights;
    moved[i] += 1e-6;
    EXPECT_NEAR(gradient[i], (log_likelihood(each, moved, unused) - likelihood) / 1e-6, 1e-5);
  }
}

TEST(Mixture, TuningFindsTheBestWeight) {
  // The clue marks the right hypothesis in 3 cases of 4, so its weight should be log 3.
  std::vector<Case> cases(4000, {std::vector<FeatureVector>(2), {true, false}});
  for (std::size_t i = 0; i < cases.size(); ++i)
    cases[i].hypotheses[i % 4 == 0][Feature::target] = 1;
  EXPECT_NEAR(tune(cases, 1)[Feature::target], std::log(3), 0.03);
}

TEST(Reranker, SpellsLabelsAndCopiesTheUnknown) {
  testing::StageTester stage(tests::plugin_path("reranker"), "{from: sounds}");
  stage.train({{"word", {"k a"}}, {"gold:spans", {"KA[0,2)"}}});
  EXPECT_THAT(stage.run({{"word", {"k - a"}}, {"sounds", {"K ? A"}}}, true)["stage"],
              ::testing::ElementsAre("K-A:1"));
}

}  // namespace
}  // namespace tagline::reranker

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace {

using tagline::testing::Layers;
using tagline::testing::StageTester;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

StageTester tagger_of(const std::string& plugin, const std::string& options, const Layers& data,
                      std::uint32_t threads = 1) {
  StageTester tagger(tagline::tests::plugin_path(plugin),
                     "{features: ['word[0]'], " + options + "}", {.threads = threads});
  tagger.train(data);
  return tagger;
}

std::string tags_of(const StageTester& tagger, const std::string& words) {
  return tagger.run({{"word", {words}}})["stage"][0];
}

// Every sequence of labels, with its probability.
std::map<std::string, double> distribution(const StageTester& tagger, const std::string& words) {
  Layers layers = tagger.run({{"word", {words}}}, true);
  std::map<std::string, double> paths;
  for (std::size_t rank = 0; rank < layers["view"].size(); ++rank) {
    const std::string& entry = layers["view"][rank];
    paths[layers["stage.nbest"][rank]] = std::exp(std::stod(entry.substr(entry.rfind(' '))));
  }
  return paths;
}

const Layers places{
    {"word", {"Oslo Harbour", "Oslo Harbour", "Oslo Harbour", "Oslo Post", "we left Oslo Harbour"}},
    {"gold", {"B-LOC L-LOC", "B-LOC L-LOC", "B-LOC L-LOC", "B-ORG L-ORG", "O O B-LOC L-LOC"}}};

// No feature decides a label, so the likelihood has a finite optimum. Each word and label is one
// letter, so that a string's index tells its position.
const Layers noisy{
    {"word", {"a b", "a b", "a b", "b a", "b a", "a a", "a a", "b b", "b b", "a b"}},
    {"gold", {"X Y", "X X", "Y Y", "X Y", "Y X", "X X", "Y Y", "Y X", "X Y", "X Y"}}};
const std::string exact_gis = "algorithm: gis, order: 1, beam: 0, prune: 0, ";

TEST(Memm, SuffersFromLabelBiasWhereTheCrfDoesNot) {
  EXPECT_EQ(tags_of(tagger_of("memm", "", places), "Oslo Post"), "B-LOC L-LOC");
  EXPECT_EQ(tags_of(tagger_of("crf", "", places), "Oslo Post"), "B-ORG L-ORG");
}

TEST(Memm, SeesTwoLabelsBackAtOrderTwo) {
  const Layers data{{"word", {"a x x", "b x x"}}, {"gold", {"X N P", "Y N Q"}}};
  const StageTester second = tagger_of("memm", "", data);
  EXPECT_EQ(tags_of(second, "a x x"), "X N P");
  EXPECT_EQ(tags_of(second, "b x x"), "Y N Q");
  const StageTester first = tagger_of("memm", "order: 1", data);
  EXPECT_EQ(tags_of(first, "a x x").back(), tags_of(first, "b x x").back());
}

TEST(Memm, RecallBiasShiftsTheOddsOfOneStepWhateverFollows) {
  const auto log_odds_of_starting_a_name = [](const std::string& bias) {
    const StageTester memm = tagger_of("memm", "beam: 0, nbest: 999, recall_bias: " + bias, places);
    double outside = 0;
    double inside = 0;
    for (const auto& [path, probability] : distribution(memm, "Oslo left we")) {
      (path.starts_with("O") ? outside : inside) += probability;
    }
    return std::log(inside / outside);
  };
  EXPECT_NEAR(log_odds_of_starting_a_name("2") - log_odds_of_starting_a_name("0"), 2, 0.01);
}

TEST(Cyclic, SeesTheNextLabel) {
  const StageTester cyclic =
      tagger_of("cyclic", "", {{"word", {"x a", "x b"}}, {"gold", {"P X", "Q Y"}}});
  EXPECT_EQ(tags_of(cyclic, "x a"), "P X");
  EXPECT_EQ(tags_of(cyclic, "x b"), "Q Y");
  EXPECT_THAT(cyclic.explain({{"word", {"x a"}}}).text, HasSubstr("between the start and X"));
}

TEST(Cyclic, FindsNoSpanThatOnlyItsOwnLabelsSupport) {
  EXPECT_EQ(tags_of(tagger_of("cyclic", "beam: 0", places), "we left we left"), "O O O O");
}

TEST(Gis, NeverLowersTheLikelihood) {
  std::vector<double> likelihoods;
  for (int passes = 1; passes <= 12; ++passes) {
    const StageTester memm =
        tagger_of("memm", exact_gis + "passes: " + std::to_string(passes), noisy);
    double sum = 0;
    for (std::size_t i = 0; i < noisy.at("word").size(); ++i) {
      sum += std::log(distribution(memm, noisy.at("word")[i]).at(noisy.at("gold")[i]));
    }
    likelihoods.push_back(sum);
  }
  EXPECT_TRUE(std::ranges::is_sorted(likelihoods)) << testing::PrintToString(likelihoods);
  EXPECT_GT(likelihoods.back(), likelihoods.front() + 0.1);
}

TEST(Gis, EndsWithModelAndEmpiricalExpectationsEqual) {
  const StageTester memm = tagger_of("memm", exact_gis + "passes: 1000", noisy);
  std::map<char, double> surplus;  // of the label X, with each word and each previous label
  for (std::size_t i = 0; i < noisy.at("word").size(); ++i) {
    const std::string& words = noisy.at("word")[i];
    const std::string& gold = noisy.at("gold")[i];
    const auto paths = distribution(memm, words);
    const double then_x = paths.at(gold.substr(0, 2) + "X");
    const double then_y = paths.at(gold.substr(0, 2) + "Y");
    const double first = paths.at("X X") + paths.at("X Y") - (gold[0] == 'X' ? 1 : 0);
    const double second = then_x / (then_x + then_y) - (gold[2] == 'X' ? 1 : 0);
    for (const char feature : {words[0], '^'}) surplus[feature] += first;
    for (const char feature : {words[2], gold[0]}) surplus[feature] += second;
  }
  for (const auto& [feature, amount] : surplus) EXPECT_NEAR(amount, 0, 0.02) << feature;
}

class EitherBackend : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(LocalTagger, EitherBackend, testing::Values("memm", "cyclic"));

TEST_P(EitherBackend, GisAndLbfgsReachTheSamePenalisedOptimum) {
  const auto paths_by = [](const std::string& algorithm) {
    return distribution(tagger_of(GetParam(), "l2: 0.3, prune: 0, " + algorithm, noisy), "a b a");
  };
  const auto scaled = paths_by("algorithm: gis, passes: 1000");
  ASSERT_EQ(scaled.size(), 8);
  for (const auto& [path, value] : paths_by("algorithm: lbfgs")) {
    EXPECT_NEAR(scaled.at(path), value, 0.005) << path;
  }
}

TEST_P(EitherBackend, LearnsTheSameBytesOnOneThreadOrTwo) {
  for (const std::string algorithm : {"online", "lbfgs", "gis"}) {
    const std::string options = "tag_dictionary: 2, passes: 5, algorithm: " + algorithm;
    EXPECT_EQ(tagger_of(GetParam(), options, noisy, 1).blob(),
              tagger_of(GetParam(), options, noisy, 2).blob());
  }
}

// Greedily "a" is X, but only Y leads on to a sure label.
TEST_P(EitherBackend, TheFirstOfTheBestPathsIsTheAnswer) {
  const Layers garden_path{{"word", {"a b", "a b", "a b", "a b", "a b", "a b", "a b"}},
                           {"gold", {"X P", "X Q", "X R", "X S", "Y T", "Y T", "Y T"}}};
  for (const std::string options : {"beam: 1, nbest: 2", "beam: 1, nbest: 30"}) {
    Layers layers = tagger_of(GetParam(), options, garden_path).run({{"word", {"a b"}}});
    EXPECT_EQ(layers["stage.nbest"][0], layers["stage"][0]) << options;
  }
  Layers plain = tagger_of(GetParam(), "plain_labels: true", places).run({{"word", {"Oslo Post"}}});
  EXPECT_EQ(plain["stage.nbest"][0], plain["stage"][0]);
}

TEST_P(EitherBackend, HeedsTheRecallBiasAndFillsTheListUnderTheNarrowestBeam) {
  EXPECT_EQ(tags_of(tagger_of(GetParam(), "beam: 1, recall_bias: -50", places), "Oslo Harbour"),
            "O O");
  EXPECT_EQ(distribution(tagger_of(GetParam(), "beam: 1, nbest: 4", noisy), "a b").size(), 4);
}

TEST_P(EitherBackend, KeepsAPinUnderTheNarrowestBeam) {
  StageTester tagger(tagline::tests::plugin_path(GetParam()),
                     "{features: ['word[0]', 'label[-1]|word[0]'], pin: known, beam: 1}");
  Layers data = places;
  data["known"] = data["gold"];
  tagger.train(data);
  Layers layers = tagger.run({{"word", {"Oslo we left Oslo"}}, {"known", {"O B-ORG L-ORG O"}}});
  EXPECT_THAT(layers["stage.spans"], ElementsAre(HasSubstr("ORG[1,3)")));
}

TEST_P(EitherBackend, TagDictionaryLimitsOnlyFrequentWords) {
  const Layers data{{"word", {"the dog", "the cat", "the can", "dogs can"}},
                    {"gold", {"D N", "D N", "D N", "N V"}}};
  const StageTester tagger = tagger_of(GetParam(), "tag_dictionary: 2, beam: 0", data);
  EXPECT_THAT(distribution(tagger, "the can"),
              ElementsAre(testing::Key("D N"), testing::Key("D V")));
  EXPECT_EQ(distribution(tagger, "the dog").size(), 3);
}

TEST_P(EitherBackend, RefusesWhatItCannotHonour) {
  const auto expect_refusal = [](const std::string& options, const Layers& data, const char* why) {
    EXPECT_THAT([&] { tagger_of(GetParam(), options, data); },
                ThrowsMessage<std::runtime_error>(HasSubstr(why)));
  };
  expect_refusal("tag_dictionary: 2", places, "these labels mark spans");
  expect_refusal("algorithm: gis, l1: 1", noisy, "cannot honour 'l1'");
  expect_refusal("algorithm: gis, pairs: all", noisy, "need an 'l2'");
  expect_refusal("algorithm: lbfgs, dropout: 0.5", noisy, "needs 'algorithm: online'");
  expect_refusal("beam: 0.5", noisy, "at least 1");
  expect_refusal("", {{"word", {"a b"}}, {"gold", {"X ?"}}}, "unknown label");
  expect_refusal("algorithm: gis", {{"word:attributes", {"a:-1 b"}}, {"gold", {"X Y"}}},
                 "negative");
}

TEST_P(EitherBackend, ScoresASentenceOf200000Tokens) {
  std::string words = "a";
  for (int i = 1; i < 200000; ++i) words += i % 2 == 0 ? " a" : " b";
  const StageTester tagger = tagger_of(GetParam(), "nbest: 1", noisy);
  const std::string scored = tagger.run({{"word", {words}}}, true)["stage"][0];
  EXPECT_EQ(std::ranges::count(scored, ':'), 200000);
  const double marginal = std::stod(scored.substr(scored.find(':', scored.size() / 2) + 1, 8));
  EXPECT_THAT(marginal, testing::AllOf(testing::Gt(0.1), testing::Lt(0.99)));
}

}  // namespace

#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"
#include "tests/support/toy_corpus.hpp"

namespace {

using tagline::testing::Layers;
using tagline::testing::StageTester;

StageTester trained(const std::string& options, const Layers& data) {
  StageTester stage(tagline::tests::plugin_path("perceptron"), "{" + options + "}");
  stage.train(data);
  return stage;
}

// A token's label is decided by the word before it.
Layers separable() {
  Layers layers;
  for (const auto& sentence : tagline::tests::toy_corpus()) {
    std::string& words = layers["word"].emplace_back();
    std::string& gold = layers["gold"].emplace_back("first");
    for (const auto& token : sentence) {
      words += token.word + " ";
      gold += " after" + std::to_string(token.word.back() % 3);
    }
    words += "stop";
  }
  return layers;
}

TEST(Perceptron, ConvergesOnSeparableData) {
  const Layers data = separable();
  for (const std::string vote : {"vote: false", "vote: true", "vote: true, voters: 1000"}) {
    EXPECT_EQ(trained("features: ['word[-1..1]'], passes: 60, " + vote, data).run(data)["stage"],
              data.at("gold"));
  }
}

// One step of 1/8 fixes the first mistake, and the zero weights before it have no part in the mean.
TEST(Perceptron, AveragesTheWeightsOfAllSteps) {
  const auto stage = trained("features: [word], passes: 1", {{"word", {"a b"}}, {"gold", {"X Y"}}});
  EXPECT_EQ(stage.inspect().numbers["strongest/Y/word[0]=b"], 0.125);
}

TEST(Perceptron, KeepsNoMoreVotersThanAsked) {
  const auto size = [](const std::string& vote) {
    return trained("features: [word], feature_names: false, " + vote, separable()).blob().size();
  };
  EXPECT_GT(size("vote: true, voters: 4"), 3 * size("vote: false"));
  EXPECT_LT(size("vote: true, voters: 4"), 6 * size("vote: false"));
}

TEST(Perceptron, RefusesUnknownLabels) {
  EXPECT_THAT([] { trained("features: [word]", {{"word", {"a", "a b"}}, {"gold", {"X", "X ?"}}}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("sentence 2")));
}

}  // namespace

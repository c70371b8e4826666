#include <cmath>

#include "tests/support/toy_corpus.hpp"
#include "trained.hpp"

namespace {

Layers toy_layers(float scale = 1) {
  Layers layers;
  for (const auto& sentence : tagline::tests::toy_corpus()) {
    for (const char* name : {"word", "size:attributes", "gold"}) layers[name].emplace_back();
    for (const auto& token : sentence) {
      const std::string gap = &token == sentence.data() ? "" : " ";
      layers["word"].back() += gap + token.word;
      layers["size:attributes"].back() += gap + "size:" + std::to_string(token.size * scale);
      layers["gold"].back() += gap + token.label;
    }
  }
  return layers;
}

TEST(Crf, GivesTheProbabilitiesOfCrfsuite) {
  for (const auto& [pairs, expected] : {std::pair{"seen", 0.2167}, {"all", 0.3192}}) {
    const auto crf = trained(std::string("features: [word, size], algorithm: lbfgs, l2: 0.5, "
                                         "prune: 0, like_crfsuite: true, pairs: ") +
                                 pairs,
                             toy_layers());
    const std::string best =
        crf.run({{"word", {"w6 w11"}}, {"size:attributes", {"size:1.5 size:2"}}})["view"][0];
    EXPECT_NEAR(std::exp(std::stod(best.substr(4))), expected, 2e-3) << pairs;
  }
}

TEST(Crf, TrainsTheSameBytesOnAnyNumberOfThreads) {
  const std::string options = "features: [word, size, 'label[-1]|word'], algorithm: lbfgs";
  StageTester threaded = crf_with(options, 3);
  threaded.train(toy_layers());
  EXPECT_TRUE(threaded.blob() == trained(options, toy_layers()).blob());
}

TEST(Crf, IsIndifferentToTheScaleOfLargeValues) {
  EXPECT_EQ(trained("features: [word, size]", toy_layers(4096)).run(toy_layers(4096))["stage"],
            trained("features: [word, size]", toy_layers()).run(toy_layers())["stage"]);
}

TEST(Crf, HasFewerWeightsUnderL1OrWithSeenPairs) {
  const auto weights = [](const std::string& options) {
    return trained("features: ['word[-1..1]'], prune: 0, " + options, toy_layers())
        .inspect()
        .numbers["weights"];
  };
  for (const std::string algorithm : {"algorithm: online", "algorithm: lbfgs"}) {
    const double all = weights(algorithm + ", pairs: all");
    EXPECT_LT(weights(algorithm + ", pairs: all, l1: 2"), all * 0.7) << algorithm;
    EXPECT_LT(weights(algorithm + ", pairs: seen"), all * 0.8) << algorithm;
  }
}

TEST(Crf, SolvesParityOnlyWithLabelPairFeatures) {
  const Layers parity{{"word", {"0 0", "0 1", "1 0", "1 1"}},
                      {"gold", {"ev ev", "ev od", "od od", "od ev"}}};
  EXPECT_EQ(labels_of(trained("features: ['label[-1]|word']", parity), "1 1 0 1 0"),
            "od ev ev od od");
  EXPECT_NE(labels_of(trained("features: [word]", parity), "1 1 0 1 0"), "od ev ev od od");
}

TEST(Crf, LearnsFromPartlyLabelledSentences) {
  const Layers partial{{"word", {"Ann Lee met Bob", "Ann Lee met Bob", "Ann Lee met Bob"}},
                       {"gold", {"B-PER ? ? B-PER", "? I-PER O ?", "? ? ? ?"}}};
  for (const std::string algorithm : {"online", "lbfgs"}) {
    const auto crf = trained("features: [word], scheme: bilou, algorithm: " + algorithm, partial);
    EXPECT_EQ(labels_of(crf, "Ann Lee met Bob"), "B-PER L-PER O U-PER") << algorithm;
  }
}

TEST(Crf, ContinuesWithNewLabelsAndKeepsOldFeatures) {
  const std::string options = "features: [word, 'label[-1]|word']";
  StageTester later = crf_with(options);
  later.continue_from(trained(options, people));
  later.train(
      {{"word", {"we met Acme", "Bob met Acme"}}, {"gold", {"O O B-ORG", "B-PER O B-ORG"}}});
  EXPECT_EQ(labels_of(later, "we met Acme left Oslo"), "O O B-ORG O B-LOC");
  EXPECT_GT(later.inspect().numbers["strongest/B-LOC/word[0]=Oslo"], 0);
}

TEST(Crf, KeepsThePassThatDidBestOnDev) {
  const std::string options = "features: [word], algorithm: lbfgs, ";
  const Layers data{{"word", {"a b a b c"}}, {"gold", {"X Y X Y Z"}}};
  const Layers dev{{"word", {"a"}}, {"gold", {"X"}}};
  EXPECT_TRUE(trained(options + "patience: 2", data, dev).blob() ==
              trained(options + "passes: 1", data).blob());
  EXPECT_THAT([&] { trained(options + "patience: 2", data); },
              ThrowsMessage<std::runtime_error>(HasSubstr("dev")));
}

TEST(Crf, RefusesWeightsThatCannotFitInMemory) {
  std::string words = "0";
  for (int i = 1; i < 8000; ++i) words += " " + std::to_string(i);
  EXPECT_THAT(
      [&] {
        trained("features: ['label[-1]|word[-2..2]']", {{"word", {words}}, {"gold", {words}}});
      },
      ThrowsMessage<std::runtime_error>(HasSubstr(" GB")));
}

}  // namespace

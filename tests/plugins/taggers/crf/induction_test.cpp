#include <random>

#include "trained.hpp"

namespace {

// The label says whether the bits `a` and `b` differ; the words are noise.
Layers exclusive_or(unsigned seed) {
  std::mt19937 random(seed);
  Layers layers;
  for (int sentence = 0; sentence < 100; ++sentence) {
    for (const char* name : {"word", "a", "b", "gold"}) layers[name].emplace_back();
    for (int token = 0; token < 6; ++token) {
      const std::string gap = token == 0 ? "" : " ";
      const auto a = random() % 2;
      const auto b = random() % 2;
      layers["word"].back() += gap + "w" + std::to_string(random() % 10);
      layers["a"].back() += gap + std::to_string(a);
      layers["b"].back() += gap + std::to_string(b);
      layers["gold"].back() += gap + (a == b ? "same" : "different");
    }
  }
  return layers;
}

int sentences_right(const StageTester& crf) {
  const Layers fresh = exclusive_or(2);
  const auto found = crf.run(fresh)["stage"];
  int right = 0;
  for (std::size_t i = 0; i < found.size(); ++i) right += found[i] == fresh.at("gold")[i] ? 1 : 0;
  return right;
}

const std::string atoms = "features: [word, 'a[-1..1]', 'b[-1..1]']";

TEST(Induction, SolvesExclusiveOrWhichAtomicFeaturesCannot) {
  EXPECT_LT(sentences_right(trained(atoms, exclusive_or(1))), 20);
  EXPECT_EQ(sentences_right(trained(atoms + ", induce: 200", exclusive_or(1))), 100);
}

TEST(Induction, KeepsItsConjunctionsInAModelWithNoNames) {
  const std::string options = atoms + ", induce: 200, feature_names: false";
  StageTester loaded = crf_with(options);
  loaded.load(trained(options, exclusive_or(1)).blob());
  EXPECT_EQ(sentences_right(loaded), 100);
}

TEST(Induction, ShowsWhatItInducedByName) {
  const auto findings = trained(atoms + ", induce: 200", exclusive_or(1)).inspect();
  EXPECT_EQ(findings.numbers.at("induced/a[0]|b[0]/features"), 4);
  EXPECT_THAT(findings.text, HasSubstr("a[0]|b[0]=0|1 for different"));
}

TEST(Induction, ChoosesNoMoreFeaturesThanAllowed) {
  const auto crf = trained(atoms + ", induce: 11, prune: 0", exclusive_or(1));
  EXPECT_EQ(crf.inspect().numbers.at("features"), 11 + 1);  // and the bias
}

TEST(Induction, TrainsTheSameBytesOnAnyNumberOfThreads) {
  StageTester threaded = crf_with(atoms + ", induce: 40", 3);
  threaded.train(exclusive_or(1));
  EXPECT_TRUE(threaded.blob() == trained(atoms + ", induce: 40", exclusive_or(1)).blob());
}

TEST(Induction, GoesOnFromAnEarlierModelsConjunctions) {
  StageTester later = crf_with(atoms + ", induce: 1");
  later.continue_from(trained(atoms + ", induce: 200", exclusive_or(1)));
  later.train(exclusive_or(3));
  EXPECT_EQ(sentences_right(later), 100);
}

TEST(Induction, CopesWithNothingToGetWrongAndWithLabelPairs) {
  const std::string options = "features: [word, 'label[-1]|word'], induce: 50";
  EXPECT_EQ(labels_of(trained(options, {{"word", {"a b"}}, {"gold", {"X X"}}}), "b c"), "X X");
  EXPECT_EQ(labels_of(trained(options, people), "Bob left Oslo"), "B-PER O B-LOC");
}

}  // namespace

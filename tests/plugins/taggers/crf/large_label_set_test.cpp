#include <random>

#include "trained.hpp"

namespace {

using testing::Gt;

// Each word is a class and a case, and its label both. One in each sentence hides its case, which
// is that of the word before it.
Layers agreeing(std::uint32_t seed, int first_class = 0, int sentences = 300) {
  std::seed_seq seeds{seed};
  std::mt19937 random(seeds);
  Layers layers;
  for (int i = 0; i < sentences; ++i) {
    const auto name = [&](const char* prefix, int first) {
      return prefix + std::to_string(first + random() % 10);
    };
    const std::string kind = name("k", first_class);
    const std::string next = name("k", first_class);
    const std::string form = name("c", 0);
    layers["word"].push_back(kind + form + " " + next);
    layers["kind"].push_back(kind + " " + next);
    layers["case"].push_back(form + " hidden");
    layers["gold"].push_back(kind + "|" + form + " " + next + "|" + form);
  }
  return layers;
}

double share_right(const StageTester& crf, const Layers& data) {
  const auto found = crf.run(data)["stage"];
  double right = 0;
  for (std::size_t i = 0; i < found.size(); ++i) right += found[i] == data.at("gold")[i] ? 1 : 0;
  return right / static_cast<double>(found.size());
}

const std::string by_parts = "features: [kind, case], max_candidates: 12, dropout: 0";

TEST(LargeLabelSet, IsChosenByItsSize) {
  EXPECT_THAT(trained("features: [kind, case]", agreeing(1)).inspect().numbers["parts"], Gt(20));
  EXPECT_FALSE(trained("features: [word]", people).inspect().numbers.contains("parts"));
  for (const char* exact : {"max_candidates: 0", "algorithm: lbfgs"}) {
    const std::string options = std::string("features: [kind], passes: 1, ") + exact;
    EXPECT_FALSE(trained(options, agreeing(1)).inspect().numbers.contains("parts"));
  }
  EXPECT_THAT([] { crf_with(by_parts + ", algorithm: lbfgs"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("'max_candidates' needs")));
}

TEST(LargeLabelSet, LearnsAgreementFromTransitionsBetweenParts) {
  for (const char* more :
       {"", ", l2: 0.01", ", patience: 5", ", hidden: [kind], hidden_units: 8"}) {
    EXPECT_GT(share_right(trained(by_parts + more, agreeing(1), agreeing(3)), agreeing(2)), 0.85)
        << more;
  }
  EXPECT_TRUE(trained(by_parts, agreeing(1)).blob() == trained(by_parts, agreeing(1)).blob());
}

TEST(LargeLabelSet, LearnsFromPartialLabels) {
  Layers data = agreeing(1, 0, 900);
  for (std::size_t i = 0; i < data["gold"].size(); ++i) {
    std::string& gold = data["gold"][i];
    gold = i % 2 == 0 ? "?" + gold.substr(gold.find(' ')) : gold.substr(0, gold.find(' ')) + " ?";
  }
  EXPECT_GT(share_right(trained(by_parts, data), agreeing(2)), 0.85);
}

TEST(LargeLabelSet, ContinuesWithNewLabelsAndKeepsTheOld) {
  const StageTester old = trained(by_parts, agreeing(1));
  StageTester newer = crf_with(by_parts);
  newer.continue_from(old);
  newer.train(agreeing(3, 10));
  EXPECT_GT(share_right(newer, agreeing(2, 10)), 0.8);
  EXPECT_GT(share_right(newer, agreeing(2)), 0.7);

  StageTester exact = crf_with("features: [kind, case], max_candidates: 0");
  exact.continue_from(old);
  EXPECT_THAT([&] { exact.train(agreeing(3)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("scores labels by their parts")));
}

TEST(LargeLabelSet, FindsSpansAndListsAsManyPathsAsAsked) {
  const StageTester crf =
      trained("features: ['word[-1..1]'], scheme: bilou, max_candidates: 2, nbest: 20", people);
  Layers found = crf.run({{"word", {"Ann Lee met Bob"}}});
  EXPECT_THAT(found["stage.spans"], ElementsAre("PER[0,2) PER[3,4)"));
  EXPECT_EQ(found["stage.nbest"].size(), 20);
  EXPECT_EQ(found["stage.nbest"][0], found["stage"][0]);
  EXPECT_THAT(crf.explain({{"word", {"Ann Lee"}}}).text, HasSubstr("Ann: B-PER rather than"));
}

}  // namespace

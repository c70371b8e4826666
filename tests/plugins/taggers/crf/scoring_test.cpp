// The caches and the compact weights must not change a score.
#include <random>

#include "tests/support/toy_corpus.hpp"
#include "trained.hpp"

namespace {

// A word, one of three tags and two real values for each token.
Layers tagged_toy_corpus() {
  std::minstd_rand random(2);
  Layers data;
  for (const auto& sentence : tagline::tests::toy_corpus(300)) {
    for (const char* layer : {"word", "tag", "size:attributes", "gold"}) data[layer].emplace_back();
    for (const auto& [word, size, label] : sentence) {
      const std::string space = data["word"].back().empty() ? "" : " ";
      data["word"].back() += space + word + std::to_string(random() % 9);
      data["tag"].back() += space + std::to_string(word.back() % 3);
      data["size:attributes"].back() += space + "a:" + std::to_string(size / 7) + ",b:0.013";
      data["gold"].back() += space + label;
    }
  }
  return data;
}

// A large batch has its runs of tags summed once each; a lone sentence has each template applied.
TEST(Scorer, GivesASentenceTheSameScoresAloneAndInALargeBatch) {
  const Layers data = tagged_toy_corpus();
  const std::string options =
      "features: ['word[-1..1]', 'size[0]', 'tag[-2..2]', 'tag[-1]|tag[0]', 'tag[0]|tag[2]', "
      "'tag[-2]|tag[-1]|tag[0]', 'tag[-3]|tag[3]', 'size[1]|tag[0]'], passes: 2";
  const auto crf = trained(options, data);
  const auto together = crf.run(data, true).at("stage.marginals");
  for (std::size_t i = 0; i < together.size(); i += 7) {
    Layers alone;
    for (const auto& [name, sequences] : data) alone[name] = {sequences[i]};
    EXPECT_THAT(crf.run(alone, true)["stage.marginals"], ElementsAre(together[i]));
  }
}

TEST(Scorer, FindsWeightsThatLieFarApartInARow) {
  Layers data;
  for (int label = 0; label < 300; ++label) {
    data["word"].push_back("w" + std::to_string(label));
    data["gold"].push_back("T" + std::to_string(label));
  }
  const auto crf = trained("features: [word], passes: 30, dropout: 0, prune: 0.1", data);
  EXPECT_EQ(crf.run(data)["stage"], data["gold"]);
}

}  // namespace

#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"
#include "tests/support/shell.hpp"

namespace tagline::testing {
namespace {

Layers looked_up(const Sequences& words, const Sequences& gold, const Sequences& asked) {
  StageTester stage(tests::plugin_path("tag-dictionary"));
  stage.train({{"word", words}, {"gold", gold}});
  return stage.run({{"word", asked}});
}

TEST(TagDictionary, SaysHowOftenAWordHadEachTag) {
  Sequences words(12, "run the");
  Sequences gold(12, "VB DT");
  gold[0] = "JJ DT";
  gold[1] = gold[2] = "NN DT";
  words.emplace_back("once");
  gold.emplace_back("RB");
  auto layers = looked_up(words, gold, {"run the once never"});
  EXPECT_EQ(layers["stage"][0], "seldom=JJ,often=NN,mostly=VB always=DT mostly=RB unseen");
  EXPECT_EQ(layers["stage.class"][0], "NN/VB DT RB unseen");
}

TEST(TagDictionary, KeepsTheTypesOfSpansAndSkipsUnknownLabels) {
  auto layers = looked_up({"new york", "york new", "york who"}, {"B-LOC I-LOC", "B-LOC O", "? ?"},
                          {"york new who"});
  EXPECT_EQ(layers["stage"][0], "mostly=LOC often=LOC,often=O unseen");
}

TEST(TagDictionary, FindsEveryWordOfDictionariesOfAnySize) {
  Sequences words;
  Sequences gold;
  for (int size = 1; size <= 20; ++size) {
    words.push_back("w" + std::to_string(size));
    gold.push_back("T" + std::to_string(size));
    EXPECT_EQ(looked_up(words, gold, words)["stage.class"], gold);
  }
}

// Each word occurs once, so a tagger that saw any tag would have seen the token's own.
TEST(TagDictionary, NeverShowsATaggerInTrainingATokensOwnTag) {
  const tests::Folder folder;
  std::string corpus;
  for (int i = 0; i < 40; ++i)
    corpus += "w" + std::to_string(i) + (i % 3 > 0 ? " X\n\n" : " Y\n\n");
  folder.write("train.txt", corpus);
  folder.write("p.yaml", R"(
data: {main: {train: train.txt, columns: [word, pos]}}
stages:
  known: {use: tag-dictionary, learn: main.pos}
  pos: {use: crf, learn: main.pos, features: [known], prune: 0}
)");
  const auto features_with = [&](const std::string& folds) {
    return tests::shell(folder.path(), "tagline train p.yaml -o m --set jackknife=" + folds +
                                           " && tagline inspect m")
        .out;
  };
  using ::testing::HasSubstr;
  EXPECT_THAT(features_with("0"), HasSubstr("mostly=X"));
  EXPECT_THAT(features_with("5"), AllOf(HasSubstr("unseen"), Not(HasSubstr("mostly="))));
}

TEST(TagDictionary, KeepsTagsThatHaveNoType) {
  EXPECT_EQ(looked_up({"a b c"}, {"B I O"}, {"c b a"})["stage.class"][0], "O I B");
}

}  // namespace
}  // namespace tagline::testing

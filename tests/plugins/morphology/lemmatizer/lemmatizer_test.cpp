#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace {

using tagline::testing::Layers;
using tagline::testing::StageTester;

StageTester trained(const std::string& words, const std::string& tags, const std::string& lemmas) {
  StageTester stage(tagline::tests::plugin_path("lemmatizer"), "{tags: tag}");
  stage.train({{"word", {words}}, {"(written)", {words}}, {"tag", {tags}}, {"gold", {lemmas}}});
  return stage;
}

std::string lemmas_of(const StageTester& stage, const std::string& words, const std::string& tags) {
  return stage.run({{"word", {words}}, {"(written)", {words}}, {"tag", {tags}}})["stage"][0];
}

TEST(Lemmatizer, TellsFormsApartByTheirTags) {
  const StageTester stage = trained("saw saw left left", "V N V A", "see saw leave left");
  EXPECT_EQ(lemmas_of(stage, "saw left saw left", "N V V A"), "saw leave see left");
}

TEST(Lemmatizer, EditsBothEndsOfUnseenWordsInAnyScript) {
  const StageTester stage = trained(
      "gemacht gesagt gekauft gelernt gut alt neu книги руки реки ноги", "V V V V A A A N N N N",
      "machen sagen kaufen lernen gut alt neu книга рука река нога");
  EXPECT_EQ(lemmas_of(stage, "gespielt дороги bunt", "V N A"), "spielen дорога bunt");
}

TEST(Lemmatizer, LearnsCapitalsApartFromEndings) {
  const StageTester stage = trained("Dogs Cats HENS cows pigs Rome Oslo Bern iPods",
                                    "N N N N N P P P P", "dog cat hen cow pig Rome Oslo Bern iPod");
  EXPECT_EQ(lemmas_of(stage, "Owls Lima iPods", "N P P"), "owl Lima iPod");
}

TEST(Lemmatizer, LowersTurkishLettersIfTheDataHasThem) {
  const StageTester stage =
      trained("Işıklar İşler Irklar kızlar atlar", "N N N N N", "ışık iş ırk kız at");
  EXPECT_EQ(lemmas_of(stage, "Irmaklar İnsanlar", "N N"), "ırmak insan");
}

TEST(Lemmatizer, AlwaysWritesAString) {
  const StageTester stage = trained("cats dogs hens x", "N N N N", "cat dog hen _");
  const std::string huge(5000, 's');
  EXPECT_EQ(lemmas_of(stage, "s 猫 👍🏽 ? " + huge, "N N new N N"), "s 猫 👍🏽 ? " + huge);
  EXPECT_EQ(lemmas_of(stage, "x", "N"), "x");
  EXPECT_EQ(lemmas_of(trained("a", "N", "_"), "cats", "N"), "cats");
}

TEST(Lemmatizer, StoresNoRegularWord) {
  const std::string blob =
      trained("walruses walrus Okafor", "N N P", "walrus walrus Okafor").blob();
  EXPECT_THAT(blob, testing::Not(testing::ContainsRegex("alrus|kafor")));
}

}  // namespace

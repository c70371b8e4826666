#include <gtest/gtest.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

StageTester rare_word(const std::string& options = "{}") {
  StageTester stage(tests::plugin_path("rare-word"), options);
  stage.train({{"word", {"the the the cat cat", "the the cat cat a"}}});
  return stage;
}

std::string described(const StageTester& stage, const std::string& word) {
  return stage.run({{"word", {word}}})["stage"][0];
}

TEST(RareWord, GivesAWordAsItselfFromTheThresholdOn) {
  EXPECT_EQ(described(rare_word(), "the"), "word=the");
  EXPECT_EQ(described(rare_word(), "cat"),
            "prefix=c,suffix=t,prefix=ca,suffix=at,prefix=cat,suffix=cat");
  EXPECT_EQ(described(rare_word("{min_count: 4}"), "cat"), "word=cat");
}

TEST(RareWord, SpellsAnUnseenWord) {
  EXPECT_EQ(described(rare_word(), "Mig-29s"),
            "prefix=M,suffix=s,prefix=Mi,suffix=9s,prefix=Mig,suffix=29s,prefix=Mig-,suffix=-29s,"
            "has-digit,has-uppercase,has-hyphen");
}

TEST(RareWord, CountsCodePointsAndNotBytes) {
  EXPECT_EQ(described(rare_word("{affix_length: 2}"), "लड़कों 😀é"),
            "prefix=ल,suffix=ं,prefix=लड,suffix=ों prefix=😀,suffix=é,prefix=😀é,suffix=😀é");
}

TEST(RareWord, KnowsTheDigitsCapitalsAndHyphensOfEveryScript) {
  EXPECT_EQ(described(rare_word("{affix_length: 0}"), "५ Ж a‐b ж"),
            "has-digit has-uppercase has-hyphen _");
}

TEST(RareWord, TellsWhatItCounted) {
  const std::map<std::string, double> expected{{"frequent_words", 2},
                                               {"rare_words", 1},
                                               {"rare_tokens", 1},
                                               {"tokens", 10},
                                               {"commonest/the", 5}};
  EXPECT_EQ(rare_word("{min_count: 2}").inspect(1).numbers, expected);
}

TEST(RareWord, RefusesATruncatedBlob) {
  const std::string blob = rare_word().blob();
  StageTester stage(tests::plugin_path("rare-word"));
  EXPECT_THROW(stage.load(blob.substr(0, blob.size() - 1)), std::runtime_error);
}

}  // namespace
}  // namespace tagline::testing

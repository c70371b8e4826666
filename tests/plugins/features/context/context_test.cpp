#include <gmock/gmock.h>

#include <algorithm>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::StartsWith;

Layers context_of(const Sequences& words, const Sequences& spans = {}) {
  Layers data{{"word", words}, {"lower", words}};
  for (std::string& sentence : data["lower"]) {
    std::ranges::transform(sentence, sentence.begin(),
                           [](unsigned char c) { return std::tolower(c); });
  }
  if (!spans.empty()) data["found:spans"] = spans;
  const StageTester stage(tests::plugin_path("context"),
                          spans.empty() ? "{from: lower}" : "{from: lower, spans: found}");
  return stage.run(data);
}

TEST(Context, TellsHowAWordIsCasedWhereTheWriterHadAChoice) {
  EXPECT_THAT(
      context_of({"Rose left", "so we met Rose", "Prices rose", "Prices fell"})["stage.case"],
      ElementsAre("both alone", "alone alone alone lower", "unclear capital", "unclear alone"));
}

TEST(Context, TakesNoEvidenceFromHeadlinesOrFromTextWithNoCapitals) {
  EXPECT_THAT(context_of({"Bush fires", "The Big Bush Burns", "a bush"})["stage.case"][0],
              StartsWith("unclear "));
}

TEST(Context, NamesEachSentencesStyleAndWhereItOpens) {
  EXPECT_THAT(context_of({"He said : \" Go on", "Ёж И Лиса Дома", "Ann Lee", "NO WAY", "- so what",
                          "सीता BBC गई"})["stage.sentence"],
              ElementsAre("plain-first plain plain plain plain-first plain",
                          "title-first title title title", "brief-first brief", "upper-first upper",
                          "lower lower-first lower", "uncased-first uncased uncased"));
}

TEST(Context, GivesACapitalisedWordTheNeighboursThatItHasElsewhere) {
  EXPECT_THAT(
      context_of({"mr Holt", "Holt said", "in holt"})["stage"],
      ElementsAre("_ after=said:0.5,before=in:0.5", "before=mr:0.5,before=in:0.5 _", "_ _"));
}

TEST(Context, CountsTheTypesThatAWordGotElsewhereButNotItsOwn) {
  EXPECT_THAT(context_of({"Holt", "Holt", "Holt", "Holt Lee"},
                         {"PER[0,1)", "PER[0,1)", "", "LOC[1,2)"})["stage.types"],
              ElementsAre("some=PER,mostly=O,whole=PER", "some=PER,mostly=O,whole=PER",
                          "mostly=PER,some=O,whole=PER", "some=O,mostly=PER,whole=PER _"));
}

TEST(Context, TellsAWholePhraseFromAPartOfALongerOne) {
  EXPECT_THAT(
      context_of({"Bank of Oz", "the bank of Oz", "Oz"}, {"ORG[0,3)", "", ""})["stage.types"],
      ElementsAre("mostly=O mostly=O mostly=O",
                  "_ mostly=ORG,begins=ORG mostly=ORG,inside=ORG some=ORG,some=O,ends=ORG",
                  "some=O,some=ORG,longer=ORG"));
}

TEST(Context, SeesOnlyTheNearestOccurrencesOfAWordThatKeepsRecurring) {
  Sequences words(20000, "the Cat");
  words[0] = "A cat";
  const Sequences cases = context_of(words)["stage.case"];
  EXPECT_THAT(cases[4], EndsWith(" both"));
  EXPECT_THAT(cases[5], EndsWith(" capital"));
}

}  // namespace
}  // namespace tagline::testing

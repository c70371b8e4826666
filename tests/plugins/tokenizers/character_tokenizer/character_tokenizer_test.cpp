#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline {
namespace {

using Cut = std::vector<std::vector<std::string>>;

testing::StageTester tokenizer(const std::string& options = "{}") {
  return testing::StageTester(tests::plugin_path("character-tokenizer"), options);
}

TEST(CharacterTokenizer, SpacesSeparateAndLinesEndSentences) {
  EXPECT_EQ(tokenizer().cut("K a\u00A0rt\r\n\n卡特 "), (Cut{{"K", "a", "r", "t"}, {"卡", "特"}}));
  EXPECT_EQ(tokenizer().cut(" \u200D"), Cut{});
}

TEST(CharacterTokenizer, KeepsSpacesBetweenWordsButNotBetweenSpacedLetters) {
  EXPECT_EQ(
      tokenizer("{keep_spaces: true}").cut(" Al  B \r\no ' n!\nस ी\nA & B"),
      (Cut{{"A", "l", "  ", "B"}, {"o", "'", "n", "!"}, {"स", "ी"}, {"A", " ", "&", " ", "B"}}));
}

TEST(CharacterTokenizer, VowelSignsAreTokensUnlessClustersAreAskedFor) {
  EXPECT_EQ(tokenizer().cut("सीता"), (Cut{{"स", "ी", "त", "ा"}}));
  EXPECT_EQ(tokenizer("{unit: grapheme}").cut("सीता"), (Cut{{"सी", "ता"}}));
}

TEST(CharacterTokenizer, AnAccentedLetterIsTheSameHoweverItIsWritten) {
  EXPECT_EQ(tokenizer().cut("E\u0301é"), (Cut{{"E\u0301", "é"}}));
  EXPECT_EQ(tokenizer().run({{"word", {"E\u0301 é"}}})["word"][0], "é é");
  EXPECT_EQ(tokenizer("{ignore_case: false}").run({{"word", {"E\u0301 é"}}})["word"][0], "É é");
}

TEST(CharacterTokenizer, CutsAVeryLongLineAndLosesNothing) {
  const Cut cut = tokenizer().cut(std::string(2500, 'a'));
  EXPECT_THAT(cut, ::testing::ElementsAre(::testing::SizeIs(1000), ::testing::SizeIs(1000),
                                          ::testing::SizeIs(500)));
}

}  // namespace
}  // namespace tagline

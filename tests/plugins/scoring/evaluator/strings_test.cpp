#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline {
namespace {

testing::Findings score_strings(const testing::Sequences& gold,
                                const testing::Sequences& predicted) {
  return testing::StageTester(tests::plugin_path("evaluator"))
      .evaluate({{"word", testing::Sequences(gold.size(), "w")},
                 {"gold:values", gold},
                 {"predicted:values", predicted}});
}

TEST(StringMeasures, MatchAWorkedExample) {
  // Right first; right third, sharing "acd" with its reference; no answer; not scored.
  auto numbers =
      score_strings({"ann|anne", "abcd", "x", ""}, {"anne|ann", "afcde|b|abcd", "", "y"}).numbers;
  EXPECT_EQ(numbers["cases"], 3);
  EXPECT_NEAR(numbers["accuracy"], 1.0 / 3, 1e-6);
  EXPECT_NEAR(numbers["mean_f_score"], (1 + 2 * 0.6 * 0.75 / (0.6 + 0.75)) / 3, 1e-6);
  EXPECT_NEAR(numbers["mrr"], (1 + 1.0 / 3) / 3, 1e-6);
}

TEST(StringMeasures, TheFScoreIsWithTheNearestReference) {
  // "ab" is 2 edits away and scores 2/3; the other is 3 away, though it would score 8/11.
  EXPECT_NEAR(score_strings({"abcdxyz|ab"}, {"abcd"}).numbers["mean_f_score"], 2.0 / 3, 1e-6);
}

TEST(StringMeasures, IgnoreCaseSpacesAndEncodingButNotRank) {
  EXPECT_EQ(score_strings({"卡 特", "Jose\u0301"}, {"卡特", "josé"}).numbers["accuracy"], 1);
  EXPECT_EQ(score_strings({"k"}, {"a|b|c|d|e|f|g|h|i|j|k"}).numbers["mrr"], 0);
}

}  // namespace
}  // namespace tagline

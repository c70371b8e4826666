#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Pointwise;
using Numbers = std::map<std::string, double>;

Findings evaluated(const Layers& data, bool strict = false) {
  return StageTester(tests::plugin_path("evaluator"), strict ? "{strict: true}" : "{}")
      .evaluate(data);
}

Numbers numbers(const Sequences& gold, const Sequences& predicted, bool strict = false) {
  return evaluated({{"gold", gold}, {"predicted", predicted}}, strict).numbers;
}

struct Case {
  Sequences gold;
  Sequences predicted;
  std::vector<double> repaired;  // precision, recall and F1
  std::vector<double> strict;
};

TEST(Evaluator, ScoresSpansBothWays) {
  const std::vector<Case> cases{
      {{"O B-PER I-PER O"}, {"O I-PER I-PER O"}, {1, 1, 1}, {0, 0, 0}},
      {{"B-PER O O"}, {"B-PER I-LOC O"}, {.5, 1, .667}, {1, 1, 1}},
      {{"I-PER I-PER B-PER O I-LOC"},
       {"I-PER I-PER I-PER O I-LOC"},
       {.5, .333, .4},
       {.5, .333, .4}},
      {{"U-LOC U-LOC O U-PER"}, {"B-LOC L-LOC O U-PER"}, {.5, .333, .4}, {.5, .333, .4}},
      {{"B-creative-work I-creative-work O B-paid-work"},
       {"B-creative-work I-creative-work O B-creative-work"},
       {.5, .5, .5},
       {.5, .5, .5}},
      {{"O B-LOC", "B-LOC O"}, {"O B-LOC", "I-LOC O"}, {1, 1, 1}, {1, .5, .667}},
      {{"O O O"}, {"O O O"}, {0, 0, 0}, {0, 0, 0}},
      {{"BEGIN-ORG IN-ORG LAST-ORG OUT UNIT-ORG"},
       {"B-ORG I-ORG I-ORG O B-ORG"},
       {1, 1, 1},
       {1, 1, 1}},
      {{"PER PER O"}, {"B-PER I-PER O"}, {1, 1, 1}, {1, 1, 1}},
      {{"B-PER I-PER"}, {"PER PER"}, {1, 1, 1}, {1, 1, 1}},
      {{"PER PER"}, {"PER O"}, {0, 0, 0}, {0, 0, 0}},
      {{"B-PER L-PER U-LOC"}, {"B-PER I-PER U-LOC"}, {1, 1, 1}, {1, .5, .667}},
      {{"B-NEW O B-PER"}, {"B-PER O B-PER"}, {.5, .5, .5}, {.5, .5, .5}}};
  for (const Case& each : cases) {
    for (const bool strict : {false, true}) {
      const Numbers found = numbers(each.gold, each.predicted, strict);
      EXPECT_THAT((std::vector{found.at("precision"), found.at("recall"), found.at("f1")}),
                  Pointwise(DoubleNear(1e-3), strict ? each.strict : each.repaired))
          << each.gold[0] << " against " << each.predicted[0] << (strict ? ", strictly" : "");
    }
  }
}

TEST(Evaluator, GivesPlainTagsNoSpanScores) {
  const Findings found = evaluated({{"gold", {"NN VB DT"}}, {"predicted", {"NN RB DT"}}});
  EXPECT_DOUBLE_EQ(found.numbers.at("accuracy"), 2. / 3);
  EXPECT_FALSE(found.numbers.contains("f1"));
  EXPECT_THAT(found.numbers,
              IsSupersetOf(Numbers{{"confusions/VB/RB", 1}, {"confusions/NN/NN", 1}}));
  EXPECT_EQ(found.text,
            "processed 3 tokens; correct: 2.\n"
            "accuracy:  66.67%\n"
            "      most errors      gold predicted precision  recall\n"
            "               RB:        0         1     0.00%   0.00%\n"
            "               VB:        1         0     0.00%   0.00%\n"
            "\n"
            "confusions (gold -> predicted): VB -> RB 1\n"
            "sequences with no error: 0.00% of 1\n");
}

TEST(Evaluator, PrintsConllevalsTable) {
  const Findings found = evaluated({{"gold", {"B-PER I-PER O B-LOC O B-LOC"}},
                                    {"predicted", {"B-PER I-PER O B-PER O O"}},
                                    {"known", {"1 1 1 0 0 0"}}});
  EXPECT_EQ(found.text,
            "processed 6 tokens with 3 phrases; found: 2 phrases; correct: 1.\n"
            "accuracy:  66.67%; precision:  50.00%; recall:  33.33%; FB1:  40.00\n"
            "              LOC: precision:   0.00%; recall:   0.00%; FB1:   0.00  0\n"
            "              PER: precision:  50.00%; recall: 100.00%; FB1:  66.67  2\n"
            "\n"
            "macro average: P 25.00%, R 50.00%, F1 33.33\n"
            "known words: 100.00% of 3 right; unknown words: 33.33% of 3\n"
            "confusions (gold -> predicted): LOC -> O 1, LOC -> PER 1\n"
            "sequences with no error: 0.00% of 1\n");
  EXPECT_THAT(found.numbers, IsSupersetOf(Numbers{{"known_accuracy", 1},
                                                  {"unknown_accuracy", 1. / 3},
                                                  {"macro_f1", 1. / 3},
                                                  {"types/LOC/gold", 2},
                                                  {"confusions/PER/PER", 1}}));
}

TEST(Evaluator, ComparesTagsOfDifferentSchemesInOne) {
  EXPECT_EQ(numbers({"B-X I-X O B-X"}, {"B-X L-X O U-X"}).at("accuracy"), 1);
  EXPECT_EQ(numbers({"B-X E-X O S-X"}, {"B-X L-X O O"}).at("accuracy"), .75);
  EXPECT_EQ(numbers({"B-X I-X O B-X"}, {"X X O X"}).at("accuracy"), 1);
}

TEST(Evaluator, TellsSlipsFromAnotherScheme) {
  EXPECT_EQ(numbers({"O B-X I-X O"}, {"O I-X I-X O"}).at("accuracy"), .75);
  EXPECT_THAT(numbers(Sequences(10, "O B-X I-X O"), Sequences(10, "O I-X I-X O"), true),
              IsSupersetOf(Numbers{{"accuracy", 1}, {"f1", 1}}));
}

TEST(Evaluator, DoesNotLetOneOddTagDecideTheScheme) {
  Sequences tags(20, "B-X I-X");
  tags.emplace_back("S-X O");
  EXPECT_THAT(numbers(tags, tags, true), IsSupersetOf(Numbers{{"correct_spans", 20},
                                                              {"ill_formed_gold_spans", 1},
                                                              {"ill_formed_predicted_spans", 1}}));
}

TEST(Evaluator, CountsStrayLabels) {
  const Findings found =
      evaluated({{"gold", {"B-X B-X -NEL B-O"}}, {"predicted", {"B-X B-X O O"}}});
  EXPECT_THAT(found.numbers,
              IsSupersetOf(Numbers{{"stray_labels", 2}, {"accuracy", .5}, {"f1", 1}}));
  EXPECT_THAT(found.text, HasSubstr("read as O: 2"));
}

TEST(Evaluator, LeavesOutTokensWhoseGoldIsUnknown) {
  EXPECT_THAT(numbers({"NN ? DT"}, {"NN VB NN"}),
              IsSupersetOf(Numbers{{"tokens", 2}, {"accuracy", .5}}));
  for (const bool strict : {false, true}) {
    EXPECT_THAT(numbers({"B-X ? O ? O ? I-X B-Y"}, {"B-X I-X O B-Y O B-X I-X B-Y"}, strict),
                IsSupersetOf(Numbers{{"tokens", 5}, {"predicted_spans", 3}, {"f1", 1}}));
  }
}

TEST(Evaluator, ScoresLayersOfSpansThatOverlap) {
  const Numbers found = evaluated({{"gold:spans", {"A[0,2) B[0,2) A[1,2)"}},
                                   {"predicted:spans", {"B[0,2) C[0,2) B[0,2) A[0,1)"}},
                                   {"word", {"a b"}}})
                            .numbers;
  EXPECT_THAT(found, IsSupersetOf(Numbers{{"precision", .25},
                                          {"confusions/B/B", 1},
                                          {"confusions/A/B", 1},
                                          {"confusions/A/O", 1},
                                          {"confusions/O/C", 1}}));
  EXPECT_FALSE(found.contains("accuracy"));
}

TEST(Evaluator, ScoresSpansAgainstTags) {
  EXPECT_THAT(
      evaluated({{"gold", {"B-X I-X B-Y O"}}, {"predicted:spans", {"X[0,2) X[2,3)"}}}).numbers,
      IsSupersetOf(Numbers{{"accuracy", .75}, {"f1", .5}}));
  EXPECT_THAT(evaluated({{"gold:spans", {"X[0,2)"}}, {"predicted", {"B-X L-X O"}}}, true).numbers,
              IsSupersetOf(Numbers{{"accuracy", 1}, {"f1", 1}}));
}

}  // namespace
}  // namespace tagline::testing

// Ways in which a score could flatter a model, or be of something other than it says.
#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using HonestScores = Program;

TEST_F(HonestScores, LeaveOutALayerThatTheDataProvides) {
  write_pipeline();
  run("tagline train p.yaml -o m --set 'data.mine.provides={pos: pos}'");
  const auto scores = json("tagline eval m --split train --json");
  EXPECT_FALSE(scores.contains("pos"));
  EXPECT_TRUE(scores.contains("ner"));
}

TEST_F(HonestScores, SeeInputsAsRunDoes) {
  folder.write("train.txt", "a N X\n\nb V Y\n");
  folder.write("p.yaml", R"(
inputs: [word, pos]
data: {d: {train: train.txt, columns: [word, pos, tag], relabel: {N: V, V: N, Y: Z}}}
stages: {tag: {use: crf, learn: d.tag, features: [pos]}}
)");
  run("tagline train p.yaml -o m");
  EXPECT_EQ(run("printf 'b V\\n\\na N\\n' | tagline run m --from conll --layers tag"),
            "Z\n\nX\n\n");
}

TEST_F(HonestScores, DoNotReadAFileWithTheTrainingDatasHeaderOrEncoding) {
  write_pipeline();
  run("tagline train p.yaml -o m --set 'data.mine.header=true' --set data.mine.encoding=latin1");
  folder.write("other.txt", "Zoë NNP B-PER\nsaw VBD O\n");
  EXPECT_EQ(json("tagline eval m other.txt --json")["pos"]["tokens"], 2);
  EXPECT_EQ(json("tagline eval m other.txt --json --header")["pos"]["tokens"], 1);
  folder.write("other.txt", "Zo\xEB NNP B-PER\n");
  EXPECT_THAT(refusal("tagline eval m other.txt"), HasSubstr("--encoding"));
}

TEST_F(HonestScores, TellSentencesOfFeaturesApart) {
  folder.write("train.crfsuite", "X\ta\n\nY\tb\n\n");
  folder.write("test.crfsuite", "X\ta\n\nX\tc\n\nY\td\n\n");
  run("tagline train $SOURCE/pipelines/crfsuite.yaml -o m "
      "--set 'data.main={train: train.crfsuite, test: test.crfsuite}'");
  EXPECT_EQ(json("tagline eval m --leaked drop --json")["label"]["tokens"], 2);
}

TEST_F(HonestScores, KeepAFoldFromEveryEntryThatHasItsSentences) {
  run("for i in $(seq 30); do printf 'w%s T%s\\n\\n' $i $((i % 3)); done > train.txt");
  folder.write("p.yaml", R"(
jackknife: 0
data:
  a: {train: train.txt, columns: [word, tag]}
  b: {train: train.txt, columns: [word, tag]}
stages:
  first: {use: crf, learn: a.tag, features: [word]}
  second: {use: crf, learn: b.tag, features: [first]}
)");
  folder.write("e.yaml",
               "{tagline: 1, pipeline: p.yaml, folds: 3, layers: [second], metrics: [accuracy]}");
  run("tagline experiment e.yaml -o out");
  // Every word is new, so no more than chance is possible.
  EXPECT_LT(
      std::stod(run("awk -F, 'NR == 1 { for (i = 1; $i != \"mean\"; ++i); } NR == 2 { print $i }' "
                    "out/results.csv")),
      0.6);
}

TEST_F(HonestScores, HaveOneEvaluatorForEachLayer) {
  write_pipeline();
  EXPECT_THAT(refusal("tagline check p.yaml --set 'stages.a={use: evaluator}' "
                      "--set 'stages.b={use: evaluator, strict: true}'"),
              HasSubstr("stage 'b' would score the same layers"));
  EXPECT_THAT(refusal("e='{use: evaluator, compare: {pos: mine.pos}}'; "
                      "tagline check p.yaml --set \"stages.a=$e\" --set \"stages.b=$e\""),
              HasSubstr("'pos' is compared twice"));
}

TEST_F(HonestScores, CoverWhatACoNLLUFileHas) {
  const std::string row = "1\tAnn\t_\tPROPN\t_\t_\t0\troot\t_\t";
  folder.write("train.conllu", row + "ner=B-PER\n\n");
  folder.write("plain.conllu", row + "_\n\n");
  write_pipeline();
  run("tagline train p.yaml -o m --set 'data.mine={train: train.conllu}'");
  EXPECT_EQ(json("tagline eval m train.conllu --json")["ner"]["f1"], 1);
  const auto scores = json("tagline eval m plain.conllu --json");
  EXPECT_EQ(scores["pos"]["accuracy"], 1);
  EXPECT_FALSE(scores.contains("ner"));
}

TEST_F(HonestScores, CountAFirstRowThatOnlyLooksLikeAHeader) {
  EXPECT_EQ(json("printf \"'s POS POS\\nb X Y\\n\" | tagline score --json")["accuracy"], 0.5);
}

}  // namespace
}  // namespace tagline::tests

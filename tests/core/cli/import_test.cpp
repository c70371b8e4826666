// A model that CRFsuite wrote, where a model of tagline's own would go.
#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class CrfsuiteModelFile : public Program {
 protected:
  void SetUp() override {
    run("cp $SOURCE/tests/data/names.crfsuite m.bin");
    folder.write("test.crfsuite",
                 "I-PER\tw=Lee\tlength:0.3\nO\tw=left\tlength:0.4\nB-LOC\tw=Oslo\tlength:0.4\n");
  }
};

// The figures are CRFsuite's own. It may begin with I-PER, which our own models never do.
TEST_F(CrfsuiteModelFile, GivesCrfsuitesLabelsAndMarginals) {
  const auto record = json("tagline run m.bin test.crfsuite --to jsonl");
  const std::array labels{"I-PER", "O", "B-LOC"};
  const std::array marginals{0.7874, 0.8629, 0.7479};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    EXPECT_EQ(record["tokens"][i]["label"], labels[i]);
    EXPECT_NEAR(record["tokens"][i]["scores"]["label"].get<double>(), marginals[i], 2e-4);
  }
  EXPECT_EQ(json("tagline eval m.bin test.crfsuite --json")["label"]["f1"], 1);
}

TEST_F(CrfsuiteModelFile, ReadsFeatureFilesOfAnyName) {
  run("cp test.crfsuite test.txt");
  EXPECT_EQ(run("tagline run m.bin test.txt - <test.txt"),
            "I-PER\nO\nB-LOC\n\nI-PER\nO\nB-LOC\n\n");
  EXPECT_EQ(json("tagline eval m.bin test.txt --json")["label"]["f1"], 1);
  EXPECT_THAT(refusal("tagline eval m.bin"), HasSubstr("give a file"));
}

TEST_F(CrfsuiteModelFile, RefusesTextUnlessItIsSaidToBeFeatures) {
  EXPECT_THAT(refusal("echo 'Ann Lee left' | tagline run m.bin"), HasSubstr("not text"));
  EXPECT_EQ(run("echo '? w=Oslo length:0.4' | tagline run m.bin --from crfsuite"), "B-LOC\n\n");
}

TEST_F(CrfsuiteModelFile, IsInspectedByName) {
  EXPECT_THAT(run("tagline inspect m.bin"), HasSubstr("attributes[0]=w=Zoë"));
}

TEST_F(CrfsuiteModelFile, ConvertsToAModelThatLabelsAlike) {
  EXPECT_THAT(refusal("tagline convert m.bin -o m.model"), HasSubstr("-o NAME.tagline"));
  run("tagline convert m.bin -o m.tagline");
  EXPECT_EQ(run("head -c 6 m.tagline"), "\x89TAGLN");
  EXPECT_EQ(run("tagline run m.tagline test.crfsuite --to jsonl"),
            run("tagline run m.bin test.crfsuite --to jsonl"));
}

TEST_F(CrfsuiteModelFile, LearnsMoreOnceConverted) {
  folder.write("more.crfsuite", "B-ORG\tw=Acme\nO\tw=left\n\nB-ORG\tw=Acme\n");
  const std::string train =
      "tagline train crfsuite --train more.crfsuite -o more.tagline --set "
      "stages.label.like_crfsuite=true ";
  EXPECT_THAT(refusal(train + "--set stages.label.continue=m.bin"), HasSubstr("tagline convert"));
  run("tagline convert m.bin -o m.tagline && " + train + "--set stages.label.continue=m.tagline");
  EXPECT_EQ(json("tagline eval more.tagline more.crfsuite --json")["label"]["f1"], 1);
  EXPECT_EQ(run("printf '?\\tw=Oslo\\tlength:0.4' | tagline run more.tagline"), "B-LOC\n\n");
}

TEST_F(CrfsuiteModelFile, IsRefusedByNameIfDamaged) {
  EXPECT_THAT(refusal("head -c 300 m.bin >cut.bin && tagline run cut.bin test.crfsuite"),
              ::testing::AllOf(HasSubstr("cut.bin"), HasSubstr("cut short")));
}

}  // namespace
}  // namespace tagline::tests

#include <random>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

// Random words. A person's name follows "met" and a place follows "in", but for a share of `noise`.
std::string random_mentions(unsigned seed, int sentences, double noise = 0) {
  std::mt19937 random(seed);
  const auto word = [&](char first) {
    std::string letters(1, first);
    for (int i = 0; i < 3; ++i) letters += static_cast<char>('a' + random() % 20);
    return letters;
  };
  std::string corpus;
  for (int i = 0; i < sentences; ++i) {
    const bool is_met = random() % 2 == 0;
    const bool is_odd = static_cast<double>(random() % 1000) < 1000 * noise;
    corpus += word('w') + " O\n" + (is_met ? "met O\n" : "in O\n");
    corpus += word('N') + (is_met != is_odd ? " B-PER\n" : " B-LOC\n") + ". O\n\n";
  }
  return corpus;
}

class Continuing : public Program {
 protected:
  void SetUp() override {
    folder.write("old.txt", random_mentions(1, 200));
    folder.write("test.txt", random_mentions(2, 100));
    folder.write("new.txt",
                 "we O\nmet O\nNabc B-LOC\n. O\n\nwe O\ntake O\naspirin B-DRUG\n. O\n\n"
                 "they O\ntake O\ncodeine B-DRUG\n. O\n\n");
  }
  double f1(const std::string& model, const std::string& file) const {
    return json("tagline eval " + model + " " + file + " --json")["ner"]["f1"];
  }
};

TEST_F(Continuing, LearnsACorrectionAndANewTypeAndKeepsTheRest) {
  run("tagline train ner --train old.txt -o old.tagline");
  for (const std::string stages : {"*", "ner_tags"}) {
    run("tagline train ner --train new.txt -o new.tagline --set 'stages." + stages +
        ".continue=old.tagline'");
    EXPECT_EQ(f1("new.tagline", "new.txt"), 1) << stages;
    EXPECT_GT(f1("new.tagline", "test.txt"), 0.95) << stages;
  }
}

TEST_F(Continuing, APenaltyDrawsItBackToTheEarlierModel) {
  run("tagline train ner --train old.txt -o old.tagline");
  run("tagline train ner --train new.txt -o new.tagline --set stages.ner_tags.continue=old.tagline"
      " --set stages.ner_tags.algorithm=lbfgs --set stages.ner_tags.l2=1000");
  EXPECT_GT(f1("new.tagline", "test.txt"), 0.95);
}

TEST_F(Continuing, TheStagesThatItReadsStayWhatTheyWere) {
  folder.write("p.yaml", R"(extends: ner
stages:
  clusters: {use: word-clusters}
  ner_tags: {features+: ["clusters[0]"]}
)");
  run("tagline train p.yaml --train old.txt --language de -o old.tagline");
  const std::string go_on =
      "tagline train p.yaml --train new.txt -o new.tagline --set "
      "stages.ner_tags.continue=old.tagline";
  run(go_on);
  folder.write("text.txt", "Wir in ca. Nqrs met Nrst.\n");
  const std::string show = ".tagline text.txt --to conll --layers word,clusters,known.class";
  EXPECT_EQ(run("tagline run new" + show), run("tagline run old" + show));
  EXPECT_THAT(run("echo aspirin | tagline run new.tagline --to conll --layers known.class"),
              HasSubstr("DRUG"));
  EXPECT_THAT(refusal(go_on + " --set stages.clusters.from=form.lower"),
              HasSubstr("the stage 'clusters' that it reads had another 'from'"));
  EXPECT_THAT(run(go_on + " --set stages.form.unit=null 2>&1"),
              HasSubstr("the stage 'form' that it reads had another 'unit'"));
}

class Calibrating : public Program {
 protected:
  void SetUp() override {
    folder.write("train.txt", random_mentions(1, 1500, 0.25));
    folder.write("test.txt", random_mentions(2, 1500, 0.25));
    folder.write("p.yaml", R"(tagline: 1
data:
  main: {train: train.txt, test: test.txt, columns: [word, ner]}
stages:
  word: {use: icu-tokenizer}
  tags: {use: perceptron, learn: main.ner, recall_bias: 1, features: ["word[-1..0]"]}
  ner: {use: bilou, from: tags}
)");
  }
  nlohmann::json spans(const std::string& model) const {
    return json("tagline eval " + model + " --json")["ner"];
  }
};

TEST_F(Calibrating, ScoresComeTrueForEveryTaggerAndNoLabelChanges) {
  folder.write("dev.txt", random_mentions(3, 6000, 0.25));
  for (const std::string tagger : {"crf", "perceptron", "memm", "cyclic", "hmm"}) {
    // A perceptron's weights for O stay so small here that a bias makes every word an entity.
    const std::string train =
        "tagline train p.yaml --set data.main.dev=dev.txt --set stages.tags.use=" + tagger +
        (tagger == "perceptron" ? " --set stages.tags.recall_bias=0" : "");
    run(train + " -o m.tagline");
    run(train + " --set stages.tags.calibrate=false -o raw.tagline");
    EXPECT_LT(spans("m.tagline")["calibration_error"], 0.07) << tagger;
    const std::string show =
        ".tagline test.txt --from conll --to conll --layers tags,tags.marginals";
    EXPECT_TRUE(run("tagline run m" + show) == run("tagline run raw" + show)) << tagger;
    if (tagger == "perceptron") {
      EXPECT_GT(spans("raw.tagline")["calibration_error"], 0.1);
    }
  }
}

TEST_F(Calibrating, EvalAgreesWithTheScoresThatRunWrites) {
  folder.write("train.txt", random_mentions(1, 1500, 0.02));
  run("tagline train p.yaml --set stages.tags.use=crf -o m.tagline");
  folder.write("two.txt", "wabc O\nmet O\nNzzz B-PER\n. O\n\nwabc O\nmet O\nNzzz B-LOC\n. O\n");
  const double score =
      json("echo wabc met Nzzz . | tagline run m.tagline --to jsonl")["spans"]["ner"][0]["score"];
  const auto report = spans("m.tagline two.txt");
  EXPECT_NEAR(report["calibration_error"], score - 0.5, 1e-4);
  EXPECT_EQ(report["confident"], 2);
  EXPECT_NEAR(report["confident_mean_score"], score, 1e-4);
  EXPECT_EQ(report["confident_precision"], 0.5);
}

TEST_F(Calibrating, FollowsTheDevDataUnlessThatWasLearnt) {
  folder.write("dev.txt", random_mentions(3, 4000, 0.45));
  const std::string train = "tagline train p.yaml --set stages.tags.use=crf -o m.tagline";
  run(train + " --set data.main.dev=dev.txt");
  EXPECT_GT(spans("m.tagline")["calibration_error"], 0.1);
  run(train);
  const auto with_no_dev = spans("m.tagline");
  EXPECT_LT(with_no_dev["calibration_error"], 0.1);
  run(train + " --set data.main.dev=train.txt");
  EXPECT_EQ(spans("m.tagline"), with_no_dev);
}

TEST_F(Calibrating, AnotherRecallBiasLeavesASpansScoreAlone) {
  folder.write("line.txt", "wabc met Nzzz .\n");
  for (const std::string tagger : {"crf", "memm"}) {
    run("tagline train p.yaml -o m.tagline --set stages.tags.use=" + tagger);
    const std::string label = "tagline run m.tagline line.txt --to jsonl";
    EXPECT_THAT(run(label), HasSubstr("score"));
    EXPECT_EQ(run(label), run(label + " --set stages.tags.recall_bias=0"));
  }
}

TEST_F(Calibrating, SpendsNothingOnAFirstPassOrItsFolds) {
  const std::string log = run("tagline train ner --train train.txt -o m.tagline 2>&1 | grep calib");
  EXPECT_THAT(log, StartsWith("ner_tags (crf): calibrated in"));
  EXPECT_EQ(std::ranges::count(log, '\n'), 1);
}

TEST_F(Calibrating, ARecallBiasWithNoOutsideLabelIsSaid) {
  write_pipeline();
  const auto is_said = HasSubstr("'recall_bias' has no effect");
  EXPECT_THAT(run("tagline train p.yaml -o m.tagline --set stages.pos.recall_bias=1 2>&1"),
              is_said);
  EXPECT_THAT(run("tagline train p.yaml -o m.tagline --set stages.tags.recall_bias=1 2>&1"),
              Not(is_said));
  EXPECT_THAT(run("echo Ann | tagline run m.tagline --set stages.pos.recall_bias=1 2>&1"), is_said);
}

}  // namespace
}  // namespace tagline::tests

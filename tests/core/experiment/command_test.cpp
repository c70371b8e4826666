#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/files.hpp"
#include "tests/support/shell.hpp"

namespace tagline::tests {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class ExperimentCommand : public ::testing::Test {
 protected:
  ExperimentCommand() {
    run("cp $SOURCE/corpora/starter/{dev,test,places}.txt .; mv dev.txt train.txt");
    folder.write("base.yaml", R"(tagline: 1
jackknife: 2
data:
  main: {train: train.txt, test: test.txt, columns: [word, pos, _, ner]}
stages:
  names: {use: gazetteer, lists: {place: places.txt}}
  pos: {use: crf, learn: main.pos, features: ["word[0]"]}
  ner_tags: {use: crf, learn: main.ner, features: ["word[0]", "pos[0]", "names[0]|pos[1]", "names[0]"]}
  ner: {use: bilou, from: ner_tags}
)");
    design("variants: {full: , same: , no-names: {without: names}}\nmetrics: [f1, accuracy]");
  }

  void design(const std::string& keys) const {
    folder.write("e.yaml", "tagline: 1\npipeline: base.yaml\nresamples: 100\n" + keys + "\n");
  }
  std::string run(const std::string& commands) const {
    const Outcome outcome = shell(folder.path(), commands);
    EXPECT_EQ(outcome.status, 0) << commands << "\n" << outcome.err;
    return outcome.out;
  }
  std::string error(const std::string& commands) const {
    const Outcome outcome = shell(folder.path(), commands);
    EXPECT_EQ(outcome.status, 1) << commands << "\n" << outcome.err;
    return outcome.err;
  }
  std::string results(const std::string& output, const std::string& flags = "") const {
    run("tagline experiment e.yaml -o " + output + " " + flags);
    return contents(folder.path(output + "/results.csv"));
  }
  int cached_stages() const { return std::stoi(run("ls out/cache | grep -c ^stage")); }
  // Some fields of the rows that begin with `start`.
  std::string fields(const std::string& start, const std::string& which) const {
    return run("grep '^" + start + "' out/results.csv | cut -d, -f" + which);
  }

  Folder folder;
};

TEST_F(ExperimentCommand, ScoresAsEvalDoes) {
  EXPECT_THAT(results("out"), StartsWith("variant,corpus,layer,metric,mean,low,high,p\n"));
  const std::string json = run("tagline train base.yaml -o m; tagline eval m --json");
  const double f1 = std::stod(json.substr(json.find("\"f1\":", json.find("\"ner\"")) + 5));
  EXPECT_NEAR(std::stod(fields("full,main,ner,f1", "5")), f1, 1e-6);
  EXPECT_EQ(fields("full,", "3,4,8"), "pos,accuracy,\nner,f1,\nner,accuracy,\n");
  EXPECT_EQ(fields("same,", "8"), "1.000000\n1.000000\n1.000000\n");
}

TEST_F(ExperimentCommand, GivesTheSameBytesOnAnyThreadsAndFromTheLock) {
  design("variants: {a: , b: {without: pos}}\nseeds: 2\nfolds: 2\ncurve: 0.5");
  const std::string first = results("out", "--threads 1");
  EXPECT_EQ(results("two", "--threads 2"), first);
  EXPECT_EQ(run("tagline experiment out/lock.yaml -qo again >&2; cat again/results.csv"), first);
}

TEST_F(ExperimentCommand, TrainsSharedStagesOnce) {
  results("out");
  EXPECT_EQ(cached_stages(), 6);  // names, pos and its 2 folds, 2 of ner_tags
  results("out", "--set 'set={stages.ner_tags.scheme: bilou}'");
  EXPECT_EQ(cached_stages(), 8);
  EXPECT_THAT(run("cat out/timings.csv"), HasSubstr("full,main,yes,"));
}

TEST_F(ExperimentCommand, NeverServesAStaleOrDamagedEntry) {
  std::string before = results("out");
  run("for f in out/cache/*; do printf XXXX | dd of=$f bs=1 seek=200 conv=notrunc; done");
  EXPECT_EQ(results("out"), before);
  for (const char* edit :
       {"echo the > places.txt", "sed -i 's/NNP/NN/' train.txt", "sed -i 's/NNP/NN/' test.txt"}) {
    run(std::string(edit) + "; rm -rf fresh");
    const std::string after = results("out");
    EXPECT_NE(after, before) << edit;
    EXPECT_EQ(after, results("fresh")) << edit;
    before = after;
  }
}

TEST_F(ExperimentCommand, LeavingOutEqualsWritingThePipelineWithout) {
  design(R"(layers: ner
variants:
  written: {set: {stages.names: null, stages.ner_tags.features: ["word[0]", "pos[0]"]}}
  stage: {without: names}
  layer: {without: {ner_tags: names}}
  templates: {without: ["names[0]", "names[0] | pos[1]"]})");
  results("out");
  for (const std::string variant : {"stage", "layer", "templates"}) {
    EXPECT_EQ(fields(variant, "3-7"), fields("written", "3-7"));
  }
}

TEST_F(ExperimentCommand, ChoosesSettingsOnDevNotTest) {
  // In training, a word and the word before it both tell the label. In dev only the word does.
  run("for i in {1..20}; do printf 'a Z\\nb X\\n\\nc Z\\nd Y\\n\\n'; done > t.txt");
  folder.write("dev.txt", "c Z\nb X\n");
  folder.write("test.txt", "c Z\nb Y\n");
  design(R"(set:
  data.main: {train: t.txt, dev: dev.txt, test: test.txt, columns: [word, pos]}
  stages: {pos: {use: crf, learn: main.pos}}
grid: {stages.pos.features: [["word[-1]"], ["word[0]"]]})");
  results("out");
  EXPECT_THAT(run("cat out/grid.csv"), HasSubstr("[word[0]],pos,accuracy,1.000000,1\n"));
  EXPECT_EQ(fields("base,main,pos,accuracy", "5"), "0.500000\n");
}

TEST_F(ExperimentCommand, NeverScoresASentenceThatItLearnt) {
  // The memoriser is right only on sentences that it has not seen.
  run("for i in {1..60} {1..30}; do printf 'w%s new\\n\\n' $i; done > t.txt");
  run("printf 'w1 new\\n\\nother new\\n\\n' > u.txt");
  design(R"(metrics: accuracy
set:
  data.main: {train: t.txt, test: u.txt, columns: [word, pos]}
  stages: {pos: {use: memoriser, learn: main.pos}})");
  const auto accuracy = [&](const std::string& flags) {
    results("out", "--plugin-path $BUILD/fixtures " + flags);
    return std::stod(fields("base", "5"));
  };
  EXPECT_EQ(accuracy(""), 0.5);
  EXPECT_EQ(accuracy("--set folds=4"), 1);
  EXPECT_EQ(accuracy("--set corpora.main.leaked=drop"), 1);
  accuracy("--set 'grid={jackknife: [0, 2]}'");
  EXPECT_THAT(run("cat out/grid.csv"), HasSubstr("jackknife=0,pos,accuracy,1.000000,1\n"));
}

TEST_F(ExperimentCommand, LockSurvivesAMoveAndSaysWhatDiffers) {
  results("out");
  run("cp out/lock.yaml alone.yaml; tagline experiment alone.yaml -o a");
  run("mkdir moved; mv out *.txt moved; rm e.yaml base.yaml");
  run("tagline experiment moved/out/lock.yaml -o b");

  run("sed -i 's/simd: .*/simd: OTHER/; s/full,main,ner,f1,0/&1/' b/lock.yaml");
  const std::string message = error("tagline experiment b/lock.yaml -o c");
  EXPECT_THAT(message, HasSubstr("line 5 was full,main,ner,f1,01."));
  EXPECT_THAT(message, HasSubstr("simd was OTHER and is now"));
  run("echo Oslo >> moved/places.txt");
  EXPECT_THAT(error("tagline experiment b/lock.yaml -o c"),
              HasSubstr("places.txt: its checksum was"));
}

TEST_F(ExperimentCommand, NamesStayText) {
  design("variants: {'=1+1': , '<b>&_|\",': }");
  EXPECT_THAT(results("out"), HasSubstr("\n'=1+1,main,"));
  EXPECT_THAT(run("cat out/results.csv"), HasSubstr("\n\"<b>&_|\"\",\",main,"));
  EXPECT_THAT(run("cat out/results.md"), HasSubstr(R"(\<b\>\&\_\|)"));
  EXPECT_THAT(run("cat out/results.tex"), HasSubstr(R"(\textless{}b\textgreater{}\&\_\textbar{})"));
  const std::string page = run("cat out/report.html");
  EXPECT_THAT(page, HasSubstr("&lt;b&gt;&amp;_|&quot;"));
  for (const char* text : {"<b>&_", "http"}) EXPECT_THAT(page, Not(HasSubstr(text)));
}

TEST_F(ExperimentCommand, ReportsFaultsBeforeTraining) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"seedz: 3", "did you mean 'seeds'?"},
      {"baseline: bas", "did you mean 'base'?"},
      {"variants: {a: , b: {without: namez}}", "did you mean 'names'?"},
      {"variants: {a: , b: {set: {stages.poss.use: crf}}}", "did you mean 'pos'?"},
      {"variants: {a: , b: {set: {data.main.test: none.txt}}}", "no such file"},
      {"grid: {stages.pos.scheme: [io, bilu]}", "did you mean 'bilou'?"},
      {"layers: [pos, nerr]", "did you mean 'ner'?"},
      {"metrics: [recal]", "did you mean 'recall'?"},
      {"curve: [50]", "at most 1"},
  };
  for (const auto& [keys, expected] : cases) {
    design(keys);
    const std::string message = error("tagline experiment e.yaml -o out");
    EXPECT_THAT(message, StartsWith("e.yaml:4:")) << keys;
    EXPECT_THAT(message, HasSubstr(expected));
  }
  design("set: {data.main.test: null}");
  EXPECT_THAT(error("tagline experiment e.yaml -o out"), HasSubstr("'folds: 10'"));
  EXPECT_THAT(run("ls out/cache"), Not(HasSubstr("stage")));
}

TEST_F(ExperimentCommand, LeavesOutAStageBesideOneWhoseTemplateFileIsInACorpus) {
  folder.write("catalog.yaml", "mine: {bundled: .}");
  folder.write("templates", "U00:%x[0,0]\n");
  design(
      "set: {stages.pos: {use: crf, learn: main.pos, template_file: 'corpus:mine/templates'}}\n"
      "variants: {no-names: {without: names}}");
  EXPECT_THAT(run("TAGLINE_CATALOG=catalog.yaml tagline experiment e.yaml -o out"),
              HasSubstr("no-names"));
}

// They are too slow to run here. Every variant is checked before outside resources are read or the
// output is made, so a run that gets that far fits its pipelines.
TEST_F(ExperimentCommand, AcceptsEveryVariantOfTheShippedExperiments) {
  SKIP_WITHOUT_CORPORA();
  for (const auto& file :
       std::filesystem::directory_iterator(source_path("pipelines/experiments"))) {
    EXPECT_THAT(error("tagline experiment '" + file.path().string() + "' -o base.yaml/out"),
                ::testing::ContainsRegex("cannot be made a folder|build-english/.*no such file"));
  }
}

TEST_F(ExperimentCommand, RefusesFilesOfALaterFormat) {
  design("");
  run("tagline experiment e.yaml -o out; sed -i 's/^  version: 1$/  version: 2/' out/lock.yaml");
  EXPECT_THAT(error("tagline experiment out/lock.yaml -o again"),
              HasSubstr("the lock is in format version 2"));
  EXPECT_THAT(error("tagline experiment e.yaml -o out --set tagline=2"),
              HasSubstr("the experiment is in format version 2"));
  EXPECT_THAT(error("tagline check base.yaml --set tagline=2"),
              HasSubstr("the pipeline is in format version 2"));
}

}  // namespace
}  // namespace tagline::tests

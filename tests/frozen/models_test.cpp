#include <algorithm>
#include <array>
#include <set>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

// Later releases may add keys, and scores may differ in their last digits.
void expect_kept(const nlohmann::json& then, const nlohmann::json& now) {
  const auto leaves = now.flatten();
  const auto old_leaves = then.flatten();
  for (const auto& [place, value] : old_leaves.items()) {
    ASSERT_TRUE(leaves.contains(place)) << place;
    if (value.is_number_float()) {
      EXPECT_NEAR(leaves[place].get<double>(), value.get<double>(), 2e-3) << place;
    } else {
      EXPECT_EQ(leaves[place], value) << place;
    }
  }
  const auto old_spans = then.value("spans", nlohmann::json::object());
  for (const auto& [layer, spans] : old_spans.items()) {
    EXPECT_EQ(now["spans"][layer].size(), spans.size()) << layer;
  }
}

constexpr std::array frozen_models{"1/names",  "1/relations", "1/taggers", "2/names",
                                   "2/nested", "2/relations", "2/taggers", "2/treebank"};

class FrozenModel : public Program, public ::testing::WithParamInterface<const char*> {
 protected:
  static std::string file(const char* ending) {
    return source_path("tests/frozen/") + GetParam() + ending;
  }
  static std::string quoted(const char* ending) { return " '" + file(ending) + "'"; }
};

TEST_P(FrozenModel, LabelsAsItDid) {
  // The input is one document, so the output is one record.
  expect_kept(nlohmann::json::parse(contents(file(".jsonl"))),
              json("tagline run --to jsonl" + quoted(".tagline") + quoted(".conll")));
}

TEST_P(FrozenModel, IsScoredAndInspected) {
  EXPECT_FALSE(json("tagline eval --json" + quoted(".tagline")).empty());
  EXPECT_FALSE(json("tagline inspect --json" + quoted(".tagline"))["stages"].empty());
}

TEST_P(FrozenModel, ItsPipelineStillTrains) {
  run("tagline train -o new.tagline" + quoted(".yaml"));
  EXPECT_NE(run("tagline run new.tagline" + quoted(".conll")), "");
}

INSTANTIATE_TEST_SUITE_P(Released, FrozenModel, ::testing::ValuesIn(frozen_models));

using FrozenFiles = Program;

TEST_F(FrozenFiles, CoverEveryBuiltInPlugin) {
  std::set<std::string> frozen;
  for (const std::string name : frozen_models) {
    const auto model = json("tagline inspect --json $SOURCE/tests/frozen/" + name + ".tagline");
    for (const auto& stage : model["stages"]) frozen.insert(stage["plugin"].get<std::string>());
  }
  const auto plugins = json("TAGLINE_PLUGIN_PATH= tagline plugin list --json");
  ASSERT_TRUE(plugins.contains("crf"));
  for (const auto& plugin : plugins.items()) EXPECT_THAT(frozen, ::testing::Contains(plugin.key()));
}

// Words of the starter corpora that the models' labels and settings do not hold.
int training_words_in(const std::string& bytes) {
  return static_cast<int>(std::ranges::count_if(
      std::array{"president", "which", "their", "would", "Monday", "yesterday", "because"},
      [&](const char* word) { return bytes.find(word) != std::string::npos; }));
}

TEST_F(FrozenFiles, TheirStagesBringNoTrainingTextIntoANewModel) {
  for (const std::string name : {"taggers", "relations"}) {
    const std::string old = source_path("tests/frozen/1/" + name);
    ASSERT_GT(training_words_in(contents(old + ".tagline")), 0);
    std::string pipeline = "stages:\n";
    const auto inspected = json("tagline inspect --json '" + old + ".tagline'");
    for (const auto& [stage, record] : inspected["stages"].items()) {
      if (record["plugin"] == "evaluator") continue;
      pipeline += "  " + stage + ": {source: '" + old + ".tagline'}\n";
    }
    folder.write("p.yaml", pipeline);
    run("tagline train p.yaml -o new.tagline; tagline inspect new.tagline");
    EXPECT_EQ(training_words_in(contents(folder.path("new.tagline"))), 0) << name;
    const std::string input = " '" + old + ".conll' --to jsonl --layers " +
                              (name == "taggers" ? "by_hmm,by_memm,by_voting,ner" : "relation");
    EXPECT_EQ(run("tagline run new.tagline" + input),
              run("tagline run '" + old + ".tagline'" + input));
  }
}

TEST_F(FrozenFiles, ContinuingOneKeepsItsTokenizerAndNoneOfItsTrainingText) {
  folder.write("new.txt", "Ada B-PER\nleft O\n\nBo B-PER\ncame O\n");
  folder.write("p.yaml", R"(
data: {main: {train: new.txt, columns: [word, ner]}}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form}
  rare: {use: rare-word}
  draft:
    use: crf
    learn: main.ner
    features: ['rare[0]', 'form[0]', 'word[any -2..-1]={in,to}']
)");
  EXPECT_EQ(run("tagline train p.yaml -q -o new.tagline "
                "--set stages.draft.continue=$SOURCE/tests/frozen/1/taggers.tagline 2>&1"),
            "");
  EXPECT_EQ(run("echo well-known | tagline run new.tagline --to conll --layers word"),
            "well-known\n\n");
  EXPECT_EQ(training_words_in(contents(folder.path("new.tagline"))), 0);
}

// A lock of 0.1.0 is today's without the options that came later.
TEST_F(FrozenFiles, ALockFromBeforeCalibrationKeepsItsThresholdsMeaning) {
  folder.write("p.yaml", R"(
data: {main: {corpus: starter}}
stages:
  tags: {use: hmm, learn: main.ner, calibrate: false}
  ner: {use: bilou, from: tags, threshold: 0.9}
)");
  folder.write("e.yaml", "tagline: 1\npipeline: p.yaml\nresamples: 100\n");
  run("tagline experiment e.yaml -o raw; cp -r raw old; cp -r raw new;"
      "sed -i '/calibrate:/d; /feature_names:/d' old/lock.yaml;"
      "sed -i 's/calibrate: false/calibrate: true/' new/lock.yaml;"
      "tagline experiment old/lock.yaml -o old-again");
  attempt("tagline experiment new/lock.yaml -o new-again");
  const std::string raw = contents(folder.path("raw/results.csv"));
  EXPECT_EQ(contents(folder.path("old-again/results.csv")), raw);
  EXPECT_THAT(contents(folder.path("new-again/results.csv")),
              ::testing::AllOf(HasSubstr(",f1,"), ::testing::Ne(raw)));
}

TEST_F(FrozenFiles, ALockFromBeforeQuantisationKeepsItsWeightsExact) {
  folder.write("e.yaml",
               "tagline: 1\npipeline: pos\nresamples: 100\nset: {stages.*.quantise: false}\n");
  run("tagline experiment e.yaml -o exact; cp -r exact old; rm -r old/cache;"
      "sed -i '/quantise:/d' old/lock.yaml; tagline experiment old/lock.yaml -o again");
  EXPECT_THAT(contents(folder.path("again/lock.yaml")), HasSubstr("quantise: false"));
  EXPECT_EQ(contents(folder.path("again/results.csv")), contents(folder.path("exact/results.csv")));
}

// An HMM learns by counting, so its results do not depend on the processor.
TEST_F(FrozenFiles, TheLockRepeatsItsResults) {
  for (const std::string release : {"1", "2"}) {
    const std::string experiment = source_path("tests/frozen/" + release + "/experiment");
    run("rm -rf again; tagline experiment '" + experiment + "/lock.yaml' -o again");
    EXPECT_EQ(contents(folder.path("again/results.csv")), contents(experiment + "/results.csv"));
  }
}

}  // namespace
}  // namespace tagline::tests

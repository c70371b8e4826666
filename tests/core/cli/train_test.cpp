#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using Train = Program;

TEST_F(Train, EachSlipGivesOneMessageWithItsPlaceAndLeavesTheModel) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"s/^stages:/stagse:/", "p.yaml:4:1: a pipeline has no key 'stagse'; did you mean 'stages'?"},
      {"s/scheme:/sheme:/",
       "p.yaml:10:5: stage 'tags' (crf) has no key 'sheme'; did you mean 'scheme'?"},
      {"s/scheme: bilou/scheme: bilu/",
       "p.yaml:10:13: 'scheme' cannot be 'bilu'; did you mean 'bilou'?"},
      {"s/use: bilou/use: bilow/",
       "p.yaml:14:14: stage 'ner' uses the plugin 'bilow', which is not installed; did you mean "
       "'bilou'?"},
      {"s/- pos/- poss/",
       "p.yaml:13:9: stage 'tags' reads layer 'poss', which nothing writes; did you mean 'pos'?"},
      {"s/- pos/- ner/",
       "p.yaml:13:9: stage 'tags' needs labels, attributes or dense, but layer 'ner' holds spans"},
      {"s/\"word/\"tags/", "p.yaml:13:9: stages read one another in a cycle: pos -> tags -> pos"},
      {"s/mine.ner/mien.ner/",
       "p.yaml:9:12: there is no 'mien' under 'data'; did you mean 'mine'?"},
      {"s/mine.ner/mine.nre/", "p.yaml:9:12: data 'mine' has no column 'nre'; did you mean 'ner'?"},
      {"s/train.txt/trian.txt/", "p.yaml:3:17: cannot read "},
      {"s/train.txt/train.txt, test: gone.txt/", "p.yaml:3:34: cannot read "},
      {"s/, from: tags//", "p.yaml:14:3: stage 'ner' (bilou) needs the option 'from'"},
      {"s/tagline: 1/tagline: 2/", "p.yaml:1:10: the pipeline is in format version 2"},
  };
  train_pipeline();
  const std::string earlier = contents(folder.path("m.tagline"));
  for (const auto& [edit, message] : slips) {
    write_pipeline();
    const std::string error =
        refusal("sed -i '" + edit + "' p.yaml; tagline train p.yaml -o m.tagline");
    EXPECT_THAT(error, StartsWith(message));
    EXPECT_EQ(std::ranges::count(error, '\n'), 1) << error;
    EXPECT_EQ(contents(folder.path("m.tagline")), earlier);
  }
}

TEST_F(Train, AShortRowStopsItUnlessMalformedRowsAreSkipped) {
  write_pipeline();
  run("printf 'Gus NNP\\n' >> train.txt");
  const std::string error = refusal("tagline train p.yaml -o m.tagline");
  EXPECT_THAT(error, HasSubstr("train.txt:37: expected 3 columns"));
  EXPECT_THAT(error, Not(HasSubstr("learnt")));
  EXPECT_THAT(run("tagline train p.yaml -o m.tagline --set data.mine.malformed=skip 2>&1"),
              HasSubstr("train.txt:37"));
}

TEST_F(Train, RefusesAnEmptyCorpusAndAnOutputThatCannotOrMustNotBeWritten) {
  write_pipeline();
  EXPECT_THAT(refusal("tagline train p.yaml -o missing/dir/m.tagline"),
              StartsWith("missing/dir/m.tagline: cannot be written"));
  EXPECT_THAT(refusal("tagline train p.yaml -o train.txt"), HasSubstr("is an input"));
  EXPECT_THAT(refusal(": > train.txt; tagline train p.yaml -o m.tagline"),
              HasSubstr("holds no sentences"));
}

TEST_F(Train, AFullDiskLeavesTheEarlierModelAndNothingElse) {
  train_pipeline();
  const std::string earlier = contents(folder.path("m.tagline"));
  EXPECT_THAT(refusal("ulimit -f 1; tagline train p.yaml -o m.tagline -q --set seed=2"),
              HasSubstr("m.tagline: cannot be written"));
  EXPECT_EQ(contents(folder.path("m.tagline")), earlier);
  EXPECT_EQ(run("ls -A"), "m.tagline\np.yaml\ntrain.txt\n");
}

TEST_F(Train, RelabelMendsLabelsForLearningAndScoring) {
  write_pipeline();
  run("tagline train p.yaml -o m.tagline --set 'data.mine.relabel={B-LOC: B-CITY, I-LOC: I-CITY}'");
  EXPECT_THAT(run("echo 'Ann saw New York.' | tagline run m.tagline"),
              HasSubstr("York\tNNP\tI-CITY"));
  EXPECT_EQ(json("tagline eval m.tagline train.txt --json")["ner"]["types"]["CITY"]["f1"], 1);
}

TEST_F(Train, GoldColumnsAreNotLayersUnlessTheyAreInputs) {
  write_pipeline();
  EXPECT_THAT(refusal("tagline train p.yaml -o m.tagline --set stages.pos=null"),
              HasSubstr("reads layer 'pos', which nothing writes"));
  run("tagline train p.yaml -o m.tagline --set stages.pos=null --set 'inputs=[word, pos]'");
  EXPECT_THAT(refusal("echo Ann | tagline run m.tagline"),
              HasSubstr("needs the input column 'pos'"));
  EXPECT_THAT(run("tagline run m.tagline train.txt --from conll"), StartsWith("Ann\tNNP\tB-PER\n"));
}

TEST_F(Train, OneAndTwoThreadsGiveTheSameModelAndOutputBytes) {
  run(R"(
    for i in $(seq 400); do cat $SOURCE/corpora/starter/sample.txt; echo; done > long.txt
    for n in 1 2; do
      tagline train $SOURCE/pipelines/starter.yaml -o $n.tagline --threads $n --set jackknife=2
      tagline run 1.tagline long.txt long.txt --to jsonl --threads $n -o $n.jsonl
    done
    cmp 1.tagline 2.tagline
    cmp 1.jsonl 2.jsonl
    test $(wc -l < 1.jsonl) = 800)");
}

TEST_F(Train, TheClassicTemplatesReachCrfsuitesScoreOnConll2000) {
  SKIP_WITHOUT_CORPORA();
  run("tagline train $SOURCE/pipelines/chunk-classic.yaml -o m.tagline");
  EXPECT_GE(json("tagline eval m.tagline --json")["chunk"]["f1"], 0.936);
}

TEST_F(Train, NeverWritesOverAWordList) {
  write_pipeline();
  folder.write("cities.txt", "Oslo\n");
  EXPECT_THAT(refusal("tagline train p.yaml -o cities.txt "
                      "--set 'stages.g={use: gazetteer, lists: {city: cities.txt}}'"),
              HasSubstr("is an input"));
  EXPECT_EQ(contents(folder.path("cities.txt")), "Oslo\n");
}

TEST_F(Train, ATokenizerCompilesItsListBeforeItSplitsTheCorpus) {
  folder.write("words.txt", "oslo\nto\n");
  folder.write("train.jsonl", R"({"text": "tooslo", "spans": [[2, 6, "LOC"]]})");
  folder.write("p.yaml", R"(
data: {d: {train: train.jsonl}}
stages:
  word: {use: lexicon, file: words.txt}
  ner: {use: crf, learn: d.ner, features: [word]}
)");
  EXPECT_EQ(run("export TAGLINE_PLUGIN_PATH=$BUILD/fixtures; tagline train p.yaml -o m; "
                "printf tooslo | tagline run m"),
            "to\tO\noslo\tB-LOC\n\n");
}

TEST_F(Train, AStarReachesEveryTagger) {
  write_pipeline();
  run("tagline train p.yaml -o m --set 'stages.*.use=memm'");
  const auto stages = json("tagline inspect m --json")["stages"];
  EXPECT_EQ(stages["pos"]["plugin"], "memm");
  EXPECT_EQ(stages["tags"]["plugin"], "memm");
  EXPECT_EQ(stages["ner"]["plugin"], "bilou");
}

TEST_F(Train, AnotherPluginShedsTheOptionsOfTheOld) {
  const std::string swap = "tagline train ner -o m --set 'stages.*.use=hmm'";
  run(swap);
  EXPECT_EQ(json("tagline inspect m --json")["stages"]["draft"]["plugin"], "hmm");
  EXPECT_GT(json("tagline eval m --json")["ner"]["f1"], 0.3);
  run(swap + " --set stages.draft.passes=null");
  refusal(swap + " --set stages.draft.pases=null");
  EXPECT_THAT(refusal(swap + " --set stages.draft.passes=2"), HasSubstr("no key 'passes'"));
}

TEST_F(Train, SaysWhichStagesHaveNoEffect) {
  write_pipeline();
  const std::string more =
      " p.yaml --set 'stages.form={use: word-form}' --set 'stages.rare={use: rare-word, from: "
      "form.lower}'";
  for (const std::string command : {"tagline train -o m", "tagline check"}) {
    const std::string said = run(command + more + " 2>&1");
    EXPECT_THAT(said, HasSubstr("stage 'rare' has no effect"));
    EXPECT_THAT(said, HasSubstr("stage 'form' has no effect"));
    EXPECT_THAT(run(command + more + " --set 'stages.pos.features+=rare' 2>&1"),
                Not(HasSubstr("no effect")));
  }
}

TEST_F(Train, AStarKnowsATaggerByItsPluginAndWorksOnAModel) {
  folder.write("p.yaml", R"(data: {main: {corpus: starter}}
stages:
  word: {use: icu-tokenizer}
  known: {use: tag-dictionary, learn: main.ner}
  tags: {use: hmm, learn: main.ner, from: word}
)");
  run("tagline train p.yaml -o m --set 'stages.*.scheme=bilou'");
  const std::string label = "echo 'We flew to Lisbon.' | tagline run m --layers tags";
  EXPECT_THAT(run(label), HasSubstr("U-LOC"));
  EXPECT_EQ(run(label + " --set 'stages.*.recall_bias=-100' | grep -c O$"), "5\n");
  EXPECT_THAT(refusal("tagline check p.yaml --set stages.tags=null --set 'stages.*.use=crf'"),
              HasSubstr("there is none"));
}

TEST_F(Train, ContinuingNamesATemplateThatIsLost) {
  train_pipeline();
  const std::string command = "tagline train p.yaml -o m -q --set stages.pos.continue=m.tagline ";
  EXPECT_EQ(run(command + "2>&1"), "");
  EXPECT_THAT(run(command + "--set 'stages.pos.features=[word]' 2>&1"),
              HasSubstr("the template word[-1], which is lost"));
  EXPECT_THAT(refusal("tagline check p.yaml --set stages.pos.continue=train.txt"),
              HasSubstr("train.txt"));
}

TEST_F(Train, TheRecipesTakeAnyBackendAndShowOnlyTheirResult) {
  for (const std::string backend : {"crf", "cyclic", "hmm", "memm", "perceptron"}) {
    for (const std::string recipe : {"pos.yaml --set stages.pos", "ner.yaml --set stages.ner_tags",
                                     "chunk.yaml --set stages.chunk_tags"}) {
      run("tagline train -o m --set 'data.main={corpus: starter}' --set jackknife=2 "
          "$SOURCE/pipelines/" +
          recipe + ".use=" + backend);
      EXPECT_EQ(run("echo 'Ann NNP' | tagline run m --columns word,pos | head -1 | wc -w"),
                recipe.starts_with("pos") ? "2\n" : "3\n")
          << recipe << backend;
    }
  }
}

}  // namespace
}  // namespace tagline::tests

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using Labelling = Program;

TEST_F(Labelling, GoesFromRawTextToTheResultLayers) {
  train_pipeline();
  EXPECT_EQ(run("echo 'Ann saw New York.' | tagline run m.tagline"),
            "Ann\tNNP\tB-PER\nsaw\tVBD\tO\nNew\tNNP\tB-LOC\nYork\tNNP\tI-LOC\n.\t.\tO\n\n");
  EXPECT_EQ(
      run("echo 'Ann saw New York.' | tagline run m.tagline --layers ner,tags --scheme iobes"),
      "S-PER\tU-PER\nO\tO\nB-LOC\tB-LOC\nE-LOC\tL-LOC\nO\tO\n\n");
}

TEST_F(Labelling, SpansHaveOffsetsInCodePointsAndAConfidenceThatCanBeThresholded) {
  train_pipeline();
  const std::string command = "echo 'Zoë saw New  York.' | tagline run m.tagline --to jsonl";
  const auto span = json(command)["spans"]["ner"].back();
  EXPECT_EQ(span["text"], "New  York");
  EXPECT_EQ(span["start"], 8);
  EXPECT_EQ(span["end"], 17);
  EXPECT_GT(span["score"], 0.3);
  EXPECT_LT(span["score"], 1);
  EXPECT_TRUE(json(command + " --set stages.ner.threshold=1")["spans"]["ner"].empty());
}

TEST_F(Labelling, OnlyRunTimeOptionsCanBeSetOnAModel) {
  train_pipeline();
  EXPECT_THAT(refusal("tagline run m.tagline --set stages.tags.scheme=io"),
              HasSubstr("train again"));
  EXPECT_THAT(refusal("tagline run m.tagline --set stages.ner.treshold=1"),
              HasSubstr("did you mean 'threshold'?"));
}

TEST_F(Labelling, RanksTheBestPaths) {
  train_pipeline();
  const auto paths =
      json("echo 'Ann saw York.' | tagline run m.tagline --nbest 3 --to jsonl")["sequences"]
                                                                               ["pos.nbest"];
  ASSERT_EQ(paths.size(), 3U);
  EXPECT_GT(paths[0]["score"], paths[2]["score"]);
}

TEST_F(Labelling, RanksTheAnswerFirst) {
  folder.write("p.yaml", R"(data: {main: {corpus: starter}}
stages:
  tags: {use: crf, learn: main.ner, recall_bias: 2, features: ["word[0]"], calibrate: false}
)");
  for (const std::string tagger : {"crf", "perceptron", "memm", "cyclic", "hmm"}) {
    run("tagline train p.yaml -o m --set stages.tags.use=" + tagger);
    run("tagline run m $SOURCE/corpora/starter/test.txt --columns word --nbest 3 | grep -v '^#' > "
        "o");
    EXPECT_EQ(run("cut -f2 o"), run("cut -f3 o")) << tagger;
  }
}

TEST_F(Labelling, RanksPathsInColumnsOfOneSchemeBelowTheirScores) {
  train_pipeline();
  const std::string command =
      "echo 'Ann saw New York.' | tagline run m.tagline --nbest 2 --layers ner,tags.nbest";
  const auto paths = json(command + " --to jsonl")["sequences"]["tags.nbest"];
  EXPECT_EQ(json(command + " | sed -n '/^# tags.nbest = /{s/.*= //; s/ /,/; s/.*/[&]/p}'"),
            nlohmann::json({paths[0]["score"], paths[1]["score"]}));
  EXPECT_EQ(run(command + " | grep -v '^#' | cut -f2 | xargs"), "B-PER O B-LOC I-LOC O\n");
  EXPECT_EQ(run(command + " --scheme iobes | grep -v '^#' | cut -f2 | xargs"),
            "S-PER O B-LOC E-LOC O\n");
}

TEST_F(Labelling, LearnsAndScoresTagsInLowerCaseAsSpans) {
  write_pipeline();
  run("sed -i -E 's/[^ ]+$/\\L&/' train.txt");
  EXPECT_THAT(run("tagline train p.yaml -o m.tagline 2>&1"), Not(HasSubstr("warning")));
  const auto scores = json("tagline eval m.tagline train.txt --json")["ner"];
  EXPECT_EQ(scores["gold_spans"], 12);
  EXPECT_EQ(scores["f1"], 1);
}

TEST_F(Labelling, EmptyInputGivesNothingAndAClosedPipeEndsItQuietly) {
  train_pipeline();
  EXPECT_EQ(run("tagline run m.tagline 2>&1"), "");
  EXPECT_EQ(run("yes 'Ann saw New York.' | (tagline run m.tagline --from lines 2>err | head -1); "
                "cat err"),
            "Ann\tNNP\tB-PER\n");
}

TEST_F(Labelling, AnswersEachDocumentOfAPipeAsItArrives) {
  train_pipeline();
  EXPECT_EQ(run(R"(
    coproc tagline run m.tagline --from lines --to lines --layers pos --threads 2
    for text in 'Ann saw New York.' 'Bo saw New York. Cy saw New York.'; do
      echo "$text" >&"${COPROC[1]}"
      read -r -t 60 answer <&"${COPROC[0]}"
      echo "$answer"
    done)"),
            "NNP VBD NNP NNP .\nNNP VBD NNP NNP . NNP VBD NNP NNP .\n");
}

TEST_F(Labelling, LeavesAnEarlierOutputOnFailure) {
  train_pipeline();
  run("cut -d' ' -f1 train.txt > words.conll; tagline run m.tagline words.conll -o in.conll");
  const std::string labelled = contents(folder.path("in.conll"));
  EXPECT_THAT(labelled, StartsWith("Ann\tNNP\tB-PER\n"));
  refusal("printf 'caf\\351' | tagline run m.tagline -o in.conll");
  EXPECT_EQ(contents(folder.path("in.conll")), labelled);
}

TEST_F(Labelling, APipelineWithNothingToLearnRunsAsItIs) {
  folder.write("cities.txt", "New York\n");
  folder.write("p.yaml", R"(stages:
  word: {use: icu-tokenizer}
  places: {use: gazetteer, lists: {city: cities.txt}}
  city: {use: bilou, from: places.tags}
)");
  EXPECT_EQ(run("echo 'to New York' | tagline run p.yaml"), "to\tO\nNew\tB-city\nYork\tI-city\n\n");
  write_pipeline();
  EXPECT_THAT(refusal("tagline run p.yaml"), HasSubstr("must learn first"));
}

TEST_F(Labelling, SpansOfADerivedViewAreWrittenOnTheWordsThatTheyComeFrom) {
  folder.write("p.yaml", "stages: {word: {use: icu-tokenizer}, spelt: {use: letters}}");
  EXPECT_EQ(run("echo 'A good egg' | tagline run p.yaml --plugin-path $BUILD/fixtures --layers "
                "word,spelt.doubles"),
            "A\tO\ngood\tB-oo\negg\tB-gg\n\n");
}

TEST_F(Labelling, EvalAgreesWithScoringTheOutput) {
  run("tagline train $SOURCE/pipelines/ner.yaml -o m.tagline");
  const auto evaluated = json("tagline eval m.tagline --json")["ner"];
  const auto scored = json(
      "tagline run m.tagline $SOURCE/corpora/starter/test.txt --columns word,_,_,gold | tagline "
      "score --json");
  EXPECT_GT(evaluated["f1"], 0.4);
  for (const char* metric : {"precision", "recall", "f1"})
    EXPECT_EQ(evaluated[metric], scored[metric]);
}

TEST_F(Labelling, KeepsTheSpansThatJsonlBrings) {
  train_pipeline();
  folder.write("in.jsonl",
               R"({"text": "Ann saw", "spans": [{"start": 0, "end": 3, "label": "X"}]})");
  const auto record = json("tagline run m.tagline in.jsonl");
  EXPECT_EQ(record["input_spans"][0]["label"], "X");
  EXPECT_TRUE(record["spans"].contains("ner"));
}

TEST_F(Labelling, APersonCanPinLabelsThoughTheCorpusHasNoPins) {
  write_pipeline();
  run("tagline train p.yaml -o m.tagline --set stages.tags.pin=hand --set 'inputs=[word, hand]'");
  folder.write("in.conll", "Ann B-LOC\nsaw _\nNew _\nYork _\n. _\n");
  EXPECT_EQ(run("tagline run m.tagline in.conll --layers ner"), "B-LOC\nO\nB-LOC\nI-LOC\nO\n\n");
}

TEST_F(Labelling, QuotesArePairedWithinASentence) {
  folder.write("p.yaml", "stages: {word: {use: icu-tokenizer}, q: {use: quotes}}");
  folder.write("in.conll", "``\na\n”\n\"\n\n\"\n");
  EXPECT_EQ(run("tagline run p.yaml in.conll --layers q"),
            "opens\n_\ncloses\nunpaired\n\nunpaired\n\n");
}

TEST_F(Labelling, AGazetteerAloneShowsItsMatches) {
  folder.write("cities.txt", "Oslo\n");
  folder.write(
      "p.yaml",
      "stages: {word: {use: icu-tokenizer}, g: {use: gazetteer, lists: {city: cities.txt}}}");
  EXPECT_EQ(run("echo 'to Oslo' | tagline run p.yaml"), "to\tO\nOslo\tB-city\n\n");
}

TEST_F(Labelling, WarnsWhenASchemeIsAskedOfLabelsThatAreNoSpanTags) {
  write_pipeline();
  EXPECT_THAT(run("tagline train p.yaml -o m.tagline --set stages.tags.learn=mine.pos 2>&1"),
              HasSubstr("no O and no prefixes"));
}

using Usage = Program;

TEST_F(Usage, SlipsExitWithTwoAndSuggestTheWayOut) {
  train_pipeline();
  EXPECT_THAT(refusal("tagline", 2), HasSubstr("Commands:"));
  EXPECT_THAT(refusal("tagline corpus", 2), HasSubstr("  corpus fetch NAME"));
  EXPECT_THAT(refusal("tagline --threads 1 run m.tagline", 2), HasSubstr("comes before options"));
  EXPECT_THAT(refusal("tagline trian", 2), HasSubstr("did you mean 'train'?"));
  EXPECT_THAT(refusal("tagline plugin lsit", 2), HasSubstr("did you mean 'plugin list'?"));
  EXPECT_THAT(refusal("tagline train p.yaml", 2), HasSubstr("--output MODEL is missing"));
  EXPECT_THAT(refusal("tagline run m.tagline --thread 2", 2),
              HasSubstr("did you mean '--threads'?"));
  EXPECT_THAT(refusal("tagline run m.tagline --threads -1", 2), HasSubstr("whole number"));
  EXPECT_THAT(refusal("tagline run m.tagline --to jsonll", 2), HasSubstr("did you mean 'jsonl'?"));
  EXPECT_THAT(refusal("tagline run m.tagline --layers word,nre", 2),
              HasSubstr("did you mean 'ner'?"));
}

TEST_F(Usage, ValuesThatCouldNeverWorkAreRefusedBeforeAnyFileIsRead) {
  for (const std::string command : {"run m", "eval m", "score", "convert"}) {
    EXPECT_THAT(refusal("tagline " + command + " --encoding foo", 2),
                HasSubstr("--encoding: unknown encoding 'foo'"));
  }
  for (const std::string command : {"run m", "train p.yaml", "convert"}) {
    EXPECT_THAT(refusal("tagline " + command + " -o x.gz", 2), HasSubstr("drop the '.gz'"));
  }
}

TEST_F(Usage, InspectGivesVersionsAsStringsAndThePipelineAsJsonToo) {
  train_pipeline();
  const auto all = json("tagline inspect m.tagline --json");
  EXPECT_TRUE(all["icu"].is_string());
  EXPECT_EQ(json("tagline inspect m.tagline --pipeline --json"), all["pipeline"]);
}

TEST_F(Usage, AnUnknownEncodingInAPipelineIsNamedWithItsPlace) {
  write_pipeline();
  EXPECT_THAT(refusal("tagline check p.yaml --set data.mine.encoding=foo"),
              StartsWith("--set data.mine.encoding: unknown encoding"));
}

TEST_F(Usage, HelpHasExamplesAndPluginsDescribeTheirOptions) {
  EXPECT_THAT(run("tagline --version"), StartsWith("tagline 0."));
  EXPECT_EQ(run("tagline help plugin new"), run("tagline plugin new --help"));
  EXPECT_THAT(run("tagline run --help"), HasSubstr("Examples:\n  echo"));
  EXPECT_EQ(json("tagline plugin describe rare-word --json")["options"]["affix_length"]["default"],
            4);
  EXPECT_THAT(run("TAGLINE_PLUGIN_PATH=$BUILD/fixtures tagline plugin list"), HasSubstr("letters"));
  EXPECT_THAT(run("cd $BUILD/fixtures; TAGLINE_PLUGIN_PATH=: tagline plugin list"),
              Not(HasSubstr("letters")));
}

TEST_F(Labelling, AppendsToStandardOutputUnderItsOtherName) {
  train_pipeline();
  EXPECT_EQ(run("echo old > log; echo Ann | tagline run m.tagline --layers word -o /dev/stdout >> "
                "log; cat log"),
            "old\nAnn\n\n");
}

TEST_F(Labelling, WaitsForANonBlockingPipe) {
  train_pipeline();
  EXPECT_EQ(run("set -o pipefail; seq 50000 | { dd oflag=nonblock count=0 status=none; "
                "tagline run m.tagline --from lines --layers word; } | { sleep 0.5; grep -c .; }"),
            "50000\n");
}

TEST_F(Labelling, TakesNoUnnamedSpansForAnInputAndKeepsAnUnreadTokensField) {
  train_pipeline();
  EXPECT_EQ(json(R"(echo '{"text":"Ann","tokens":57}' | tagline run m.tagline --from jsonl)")
                ["input_tokens"],
            57);
  run("tagline train p.yaml -o m --set stages.pos=null --set 'inputs=[word, pos]'");
  EXPECT_THAT(
      refusal(R"(echo '{"text":"Ann","entities":[[0,3,"X"]]}' | tagline run m --from jsonl)"),
      HasSubstr("'pos'"));
}

using OutputFlag = Program;

TEST_F(OutputFlag, NeverReplacesTheInput) {
  train_pipeline();
  const std::string gold = contents(folder.path("train.txt"));
  run("ln -s train.txt link.txt");
  for (const std::string command : {"run m.tagline", "convert"}) {
    for (const char* files :
         {"train.txt -o train.txt", "train.txt -o link.txt", "-o train.txt < train.txt"}) {
      EXPECT_THAT(refusal("tagline " + command + " --columns word " + files),
                  HasSubstr("is also the input"));
    }
  }
  EXPECT_EQ(contents(folder.path("train.txt")), gold);
}

}  // namespace
}  // namespace tagline::tests

// Inputs that break other taggers, through the commands that people type.
#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class HardCases : public Program {
 protected:
  // What `convert` makes of a file of words and tags.
  std::string converted(const std::string& bytes, const std::string& flags = "") const {
    folder.write("in.txt", bytes);
    return run("tagline convert in.txt --columns word,ner " + flags);
  }

  // The command that trains the recipe for `layer` on a file of words and that layer.
  static std::string training(const std::string& layer, const std::string& file) {
    return "tagline train \"$SOURCE/pipelines/" + layer + ".yaml\" -q -o m.tagline --set " +
           "'data.main={train: " + file + ", columns: [word, " + layer + "]}'";
  }
};

TEST_F(HardCases, SpanTagsMayBeSpeltOutOrHaveNoPrefix) {
  EXPECT_EQ(converted("a BEGIN-ORG\nb IN-ORG\nc LAST-ORG\nd OUT\ne UNIT-ORG\n", "--scheme iob2"),
            "a\tB-ORG\nb\tI-ORG\nc\tI-ORG\nd\tO\ne\tB-ORG\n\n");
  EXPECT_EQ(converted("a PER\nb PER\nc O\n", "--scheme iob2"), "a\tB-PER\nb\tI-PER\nc\tO\n\n");
  EXPECT_EQ(converted("a B-PER\nb -NEL\nc B-O\nd O\n", "--scheme bilou"),
            "a\tU-PER\nb\tO\nc\tO\nd\tO\n\n");
}

TEST_F(HardCases, LettersThatNameClassesAreLearntAsTheyAre) {
  folder.write("sizes.txt", "tiny S\nfair M\nhuge L\nvast L\n");
  run(training("pos", "sizes.txt"));
  EXPECT_EQ(run("echo tiny fair huge vast | tagline run m.tagline --layers pos"), "S\nM\nL\nL\n\n");
}

TEST_F(HardCases, AWindowsExportTrainsTheSameTaggerAsTheCleanFile) {
  folder.write("clean.txt", "Zoë\tB-PER\nleft\tO\n\n#oslo\tB-LOC\n#\tO\nNew Delhi\tB-LOC\n");
  const std::string labelling =
      "\ntagline run m.tagline clean.txt --columns word --to jsonl --layers ner";
  const std::string expected = run(training("ner", "clean.txt") + labelling);
  run(R"((printf 'Word\tTag\n'; cat clean.txt) | sed 's/^$/\t/; s/$/\r/' | iconv -f UTF-8 -t UTF-16 |
         gzip >saved.txt.gz)");
  EXPECT_THAT(refusal(training("ner", "saved.txt.gz")), HasSubstr("saved.txt.gz:1: "));
  EXPECT_EQ(run(training("ner", "saved.txt.gz, encoding: UTF-16") + labelling), expected);
}

TEST_F(HardCases, JoinedFilesLoseEachOnesByteOrderMark) {
  const std::string file = "-DOCSTART- O\n\na O\n\n";
  EXPECT_EQ(converted("\uFEFF" + file + "\uFEFF" + file), converted(file + file));
  EXPECT_EQ(converted("a O\n\uFEFF O\n"), "a\tO\n\uFEFF\tO\n\n");
}

TEST_F(HardCases, ACorpusThatLostItsBlankLinesIsPointedOut) {
  run("seq 1001 | sed 's/$/ NN/' >rows.txt");
  EXPECT_THAT(run(training("pos", "rows.txt") + " --set stages.pos.use=hmm 2>&1"),
              HasSubstr("rows.txt:1: the train split of main is one sentence of 1001 tokens"));
}

TEST_F(HardCases, ATestLabelThatTrainingNeverSawIsAnError) {
  train_pipeline();
  folder.write("test.txt", "Ann NNP B-NEW\nsaw XYZ O\nNew NNP B-LOC\nYork NNP I-LOC\n. . O\n");
  const auto scores = json("tagline eval m.tagline test.txt --json");
  EXPECT_EQ(scores["pos"]["accuracy"], 0.8);
  EXPECT_EQ(scores["ner"]["recall"], 0.5);
}

TEST_F(HardCases, LabellingConlluChangesOnlyTheTagsOfItsWords) {
  const auto sentence = [](const std::string& first, const std::string& second) {
    return "# text = Annsaw .\n0.1\te\t_\t_\t_\t_\t_\t_\t2:x\t_\n"
           "1-2\tAnnsaw\t_\t_\t_\t_\t_\t_\t_\t_\n1\tAnn\tann\t" +
           first + "\tx\tF=1\t2\tnsubj\t_\tA=b\n2\tsaw\tsee\t" + second +
           "\ty\t_\t0\troot\t_\t_\n3\t.\t.\tPUNCT\tz\t_\t2\tpunct\t_\t_\n\n";
  };
  folder.write("gold.conllu", sentence("PROPN", "VERB"));
  run("tagline train \"$SOURCE/pipelines/pos.yaml\" -o m.tagline "
      "--set 'data.main={train: gold.conllu}'");
  folder.write("in.conllu", sentence("_", "X"));
  EXPECT_EQ(run("tagline run m.tagline in.conllu --layers pos"), sentence("PROPN", "VERB"));
}

TEST_F(HardCases, AModelOfPennEscapesTagsRawQuotesAndBrackets) {
  folder.write("penn.txt",
               "He PRP\nsaid VBD\n`` ``\nno DT\n'' ''\n-LRB- (\ntwice RB\n-RRB- )\n. .\n\n"
               "She PRP\n-LRB- (\nonce RB\n-RRB- )\nsaid VBD\n`` ``\nno DT\n'' ''\n. .\n");
  folder.write("raw.txt", "He said \"no\" (twice).");
  run(training("pos", "penn.txt"));
  EXPECT_EQ(run("tagline run m.tagline raw.txt --to inline"),
            "He/PRP said/VBD \"/`` no/DT \"/'' (/( twice/RB )/) ./.\n");
}

TEST_F(HardCases, EveryBackendLearnsFromOneSentenceAndLabelsAVeryLongOne) {
  folder.write("one.txt", "Ann B-PER\nleft O\n");
  run("yes $'Ann\\nleft' | head -200000 >long.conll");
  for (const std::string backend : {"crf", "hmm", "memm", "perceptron", "cyclic"}) {
    run(training("ner", "one.txt") + " --set stages.ner_tags.use=" + backend);
    EXPECT_EQ(run("tagline run m.tagline long.conll | grep -c ."), "200000\n") << backend;
  }
}

TEST_F(HardCases, AnOutputNameNeitherCostsTheModelNorLiesAboutPacking) {
  train_pipeline();
  const std::string model = contents(folder.path("m.tagline"));
  EXPECT_THAT(refusal("tagline run m.tagline -o ./m.tagline", 2), HasSubstr("replace the model"));
  EXPECT_EQ(contents(folder.path("m.tagline")), model);
  EXPECT_THAT(refusal("tagline run m.tagline -o out.conll.gz", 2), HasSubstr("gzip"));
}

TEST_F(HardCases, AColumnFileIsNotConvertedToASchemeAsRawText) {
  write_pipeline();
  EXPECT_THAT(refusal("tagline convert train.txt --scheme bilou", 2), HasSubstr("--columns"));
}

}  // namespace
}  // namespace tagline::tests

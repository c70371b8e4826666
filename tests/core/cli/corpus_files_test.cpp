#include "program.hpp"

namespace tagline::tests {
namespace {

class CorpusPath : public Program {
 protected:
  std::string training_with(const std::string& list) const {
    folder.write("g.yaml", "stages:\n  g: {use: gazetteer, lists: {x: " + list + "}}\n");
    return "TAGLINE_CORPORA=$PWD tagline train g.yaml -o g.tagline";
  }
};

TEST_F(CorpusPath, NamesAFileThatTheModelThenDoesWithout) {
  run("mkdir hi-gazetteer && echo Zork > hi-gazetteer/names.tsv");
  run(training_with("corpus:hi-gazetteer/names.tsv") + " && rm -r hi-gazetteer");
  EXPECT_THAT(run("echo Zork | tagline run g.tagline --from conll --columns word --to conll "
                  "--layers word,g.tags"),
              HasSubstr("-x"));
}

TEST_F(CorpusPath, SaysWhatIsWrongAndTheWayOut) {
  EXPECT_THAT(refusal(training_with("corpus:hi-gazetteer/names.tsv")),
              HasSubstr("tagline corpus fetch hi-gazetteer"));
  EXPECT_THAT(refusal(training_with("corpus:hi-gazetteer/name.tsv")), HasSubstr("'names.tsv'"));
  EXPECT_THAT(refusal(training_with("corpus:hi-gazeteer/names.tsv")), HasSubstr("'hi-gazetteer'"));
  EXPECT_THAT(refusal(training_with("corpus:starter")), HasSubstr("g.yaml:2:"));
}

TEST_F(CorpusPath, ServesAsASplit) {
  write_pipeline();
  run("tagline check p.yaml --set 'data.mine={train: corpus:starter/dev.txt, columns: [word, pos, "
      "_, ner]}'");
}

using Leaked = Program;

TEST_F(Leaked, SentencesAreLeftOutOfTheScoreOnRequest) {
  train_pipeline();
  const std::string fresh = "Bo X O\nsaw VBD O\n\n";
  folder.write("fresh.txt", fresh);
  run("cat train.txt fresh.txt > mixed.txt");
  const auto alone = json("tagline eval m.tagline fresh.txt --json");
  EXPECT_EQ(json("tagline eval m.tagline mixed.txt --json --leaked drop"), alone);
  EXPECT_NE(json("tagline eval m.tagline mixed.txt --json"), alone);
  EXPECT_THAT(refusal("tagline eval m.tagline train.txt --leaked drop"),
              HasSubstr("but those that the model learnt from"));
}

}  // namespace
}  // namespace tagline::tests

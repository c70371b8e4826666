#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Source : public Program {
 protected:
  // A model whose tokenizer and `form` differ from those of the ner recipe.
  void SetUp() override {
    write_pipeline();
    run("tagline train starter -o old.tagline --set jackknife=0 --set 'stages.*.passes=2'");
  }
  std::string labels(const std::string& model, const std::string& layers) const {
    return run("tagline run " + model +
               " $SOURCE/corpora/starter/test.txt --columns word --to conll --layers word," +
               layers + " | cut -f 2-");
  }
};

TEST_F(Source, LabelsAsItsModelDidAfterThatIsDeleted) {
  folder.write("drugs.txt", "aspirin\n");
  folder.write("new.yaml", R"(extends: ner
stages:
  pos: {source: old.tagline}
  drugs: {use: gazetteer, lists: {drug: drugs.txt}}
  ner_tags:
    features+: ["drugs[-1..1]", "pos[0]"]
)");
  const std::string before = labels("old.tagline", "pos");
  run("tagline train new.yaml --train train.txt -o new.tagline && rm old.tagline drugs.txt");
  EXPECT_EQ(labels("new.tagline", "pos"), before);
  EXPECT_EQ(run("echo 'Ann saw New York.' | tagline run new.tagline --to inline --layers word,ner"),
            "[PER Ann] saw [LOC New York] .\n");
  EXPECT_THAT(run("tagline inspect new.tagline --explain 'Ann left.'"), HasSubstr("== pos =="));
  const auto stages = json("tagline inspect new.tagline --json")["stages"];
  EXPECT_TRUE(stages.contains("pos/form") && stages.contains("form"));
  EXPECT_FALSE(stages.contains("pos/chunk_tags"));
}

TEST_F(Source, SeesWordsAsItsOwnTokenizerNormalisedThem) {
  std::string corpus;
  for (int i = 0; i < 9; ++i) corpus += "“ OPEN\n\n” CLOSE\n\n\" PLAIN\n\n";
  folder.write("quotes.txt", corpus);
  folder.write("bare.yaml", R"({data: {main: {train: quotes.txt}},
    stages: {q: {use: crf, learn: main.q, features: ["word[0]"]}}})");
  folder.write("new.yaml", "stages: {word: {use: icu-tokenizer}, q: {source: bare.tagline}}");
  run("tagline train bare.yaml -o bare.tagline && tagline train new.yaml -o new.tagline");
  EXPECT_EQ(run("echo '“ \" ”' | tagline run new.tagline --to slash"), "“/OPEN \"/PLAIN ”/CLOSE\n");
}

TEST_F(Source, CanBeRenamedSharedAndTakenAgain) {
  folder.write("a.yaml", R"(stages:
  entities: {source: old.tagline, stage: ner}
  pos: {source: old.tagline}
)");
  folder.write("b.yaml", "stages: {ner: {source: a.tagline, stage: entities}}");
  run("tagline train a.yaml -o a.tagline && tagline train b.yaml -o b.tagline");
  EXPECT_FALSE(json("tagline inspect a.tagline --json")["stages"].contains("entities/pos"));
  const std::string text = " $SOURCE/corpora/starter/sample.txt --to jsonl --layers word,ner";
  const std::string before = run("tagline run old.tagline" + text);
  EXPECT_EQ(run("rm old.tagline a.tagline && tagline run b.tagline" + text), before);
}

TEST_F(Source, ReplacesAStageOfARecipeAndTakesOnlyRunTimeOptions) {
  folder.write("a.yaml", "{extends: p.yaml, stages: {pos: {source: old.tagline}}}");
  run("tagline train a.yaml -o a && tagline train p.yaml -o b --set stages.pos.source=old.tagline");
  EXPECT_EQ(labels("a", "pos"), labels("old.tagline", "pos"));
  EXPECT_EQ(labels("b", "pos"), labels("old.tagline", "pos"));
  const std::string ranked = " train.txt --columns word --nbest 3 --layers word,pos.nbest";
  EXPECT_EQ(run("tagline run a" + ranked), run("tagline run old.tagline" + ranked));

  folder.write("a.yaml", "extends: p.yaml\nstages:\n  pos: {passes: 3, source: old.tagline}");
  EXPECT_THAT(refusal("tagline check a.yaml"), HasSubstr("a.yaml:3:9: stage 'pos' is frozen"));
}

TEST_F(Source, WarnsOnlyOfSentencesThatItLearnt) {
  folder.write("a.yaml", R"({extends: ner, stages: {pos: {source: old.tagline},
                                                    ner_tags: {features+: "pos[0]"}}})");
  const std::string warning = "frozen stage 'pos' has already seen";
  EXPECT_THAT(run("tagline check a.yaml"), HasSubstr(warning));
  EXPECT_THAT(run("tagline check a.yaml --train train.txt"), Not(HasSubstr(warning)));
  run("tagline train a.yaml --train train.txt -o a.tagline");
  EXPECT_THAT(run("tagline train a.yaml -o b --set stages.pos.source=a.tagline 2>&1"),
              HasSubstr(warning));
}

TEST_F(Source, SaysWhatIsWrongWithIt) {
  const std::string check = "tagline check p.yaml --set stages.";
  EXPECT_THAT(refusal(check + "poss.source=old.tagline"), HasSubstr("did you mean 'pos'?"));
  EXPECT_THAT(refusal(check + "pos.source=absent"), HasSubstr("cannot read"));
  EXPECT_THAT(refusal(check + "pos.source=train.txt"), HasSubstr("--set stages.pos.source: "));
  EXPECT_THAT(refusal("tagline train p.yaml --set stages.pos.source=old.tagline -o old.tagline"),
              HasSubstr("is an input"));
}

TEST_F(Source, IsPinnedByALockAndCanBeLeftOut) {
  folder.write("e.yaml", R"(tagline: 1
pipeline: p.yaml
set: {stages.pos.source: old.tagline, data.mine.test: train.txt}
variants: {with: , without: {without: pos}}
)");
  run("tagline experiment e.yaml -o one && tagline experiment one/lock.yaml -o two");
  EXPECT_THAT(
      refusal("tagline train p.yaml -o old.tagline && tagline experiment one/lock.yaml -o three"),
      HasSubstr("old.tagline: its checksum was"));
}

TEST_F(Source, TakesEveryKindOfStageFromAReleasedModel) {
  for (const auto& [model, stage] :
       {std::pair{"names", "target"}, {"relations", "relation"}, {"taggers", "ner"}}) {
    const std::string path = source_path("tests/frozen/1/") + model;
    folder.write("a.yaml",
                 "stages: {" + std::string(stage) + ": {source: '" + path + ".tagline'}}");
    const std::string input = " '" + path + ".conll' --to jsonl --layers word," + stage;
    EXPECT_EQ(run("tagline train a.yaml -o a && tagline run a" + input),
              run("tagline run '" + path + ".tagline'" + input));
  }
}

}  // namespace
}  // namespace tagline::tests

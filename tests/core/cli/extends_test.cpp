#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Extends : public Program {
 protected:
  void SetUp() override { write_pipeline(); }
  // The pipeline as a model keeps it.
  nlohmann::json resolved(const std::string& arguments) const {
    return json("tagline train -o m.tagline " + arguments +
                " && tagline inspect m.tagline --pipeline --json");
  }
};

TEST_F(Extends, GivesTheModelOfTheFileWrittenOut) {
  run("mkdir sub && echo York > sub/towns.txt");
  folder.write("sub/child.yaml", R"(extends: ../p.yaml
seed: 3
stages:
  pos: null
  towns: {use: gazetteer, lists: {town: towns.txt}}
  tags: {scheme: null, features: ["word[0]"], features+: ["towns[0]"]}
)");
  folder.write("whole.yaml", R"(seed: 3
data:
  mine: {train: train.txt, columns: [word, pos, ner]}
stages:
  word: {use: icu-tokenizer}
  tags: {use: crf, learn: mine.ner, features: ["word[0]", "towns[0]"]}
  ner: {use: bilou, from: tags}
  towns: {use: gazetteer, lists: {town: sub/towns.txt}}
)");
  run("tagline train sub/child.yaml -o a && tagline train whole.yaml -o b && cmp a b");
}

TEST_F(Extends, AppendsInFilesAndOnTheCommandLineInThatOrder) {
  folder.write("a.yaml", "{extends: p.yaml, stages: {pos: {features+: 'word[2]'}}}");
  folder.write("b.yaml", "{extends: a.yaml, stages: {'*': {features+: ['word[3]']}}}");
  const auto stages = resolved("b.yaml --set 'stages.pos.features+=[\"word[4]\"]'")["stages"];
  EXPECT_EQ(stages["pos"]["features"],
            (nlohmann::json{"word[-1..1]", "word[2]", "word[3]", "word[4]"}));
  EXPECT_EQ(stages["tags"]["features"], (nlohmann::json{"word[-1..1]", "pos[0]", "word[3]"}));
}

TEST_F(Extends, AppendsToWhatIsNotWrittenOut) {
  const auto sentences = [&](const std::string& more) {
    return json("tagline check ner --json" + more)["data"]["main"]["train"]["sentences"].get<int>();
  };
  folder.write("more.txt", "Ann NNP B-NP B-PER\n\nBo NNP B-NP B-PER\n");
  EXPECT_EQ(sentences(" --set data.main.train+=more.txt"), sentences("") + 2);
  EXPECT_EQ(resolved("p.yaml --set inputs+=lemma")["inputs"], (nlohmann::json{"word", "lemma"}));
  EXPECT_THAT(refusal("tagline check p.yaml --set stages.pos.featurs+=x"),
              HasSubstr("did you mean 'features'?"));
}

TEST_F(Extends, MergesMapsOfOptionsAndLeavesTheirKeysAlone) {
  folder.write("a.yaml",
               "{extends: p.yaml, stages: {m: {use: map, from: pos, table: {NNP: N, X: Y}}}}");
  folder.write("b.yaml", "{extends: a.yaml, stages: {m: {table: {C+: lang, X: null}}}}");
  EXPECT_EQ(resolved("b.yaml")["stages"]["m"]["table"],
            (nlohmann::json{{"NNP", "N"}, {"C+", "lang"}}));
}

TEST_F(Extends, AnErrorNamesTheFileAndLineOfItsCause) {
  folder.write("a.yaml", "extends: p.yaml\nstages:\n  tags:\n    features+:\n      - poss[0]\n");
  EXPECT_THAT(refusal("tagline check a.yaml"),
              HasSubstr("a.yaml:5:9: stage 'tags' reads layer 'poss'"));
  folder.write("a.yaml", "extends: p.yaml\nstages:\n  pos: null\n");
  EXPECT_THAT(refusal("tagline check a.yaml"),
              HasSubstr("p.yaml:13:9: stage 'tags' reads layer 'pos'"));
  folder.write("a.yaml", "extends: p.yaml\nstages:\n  tgas: {passes: 2}\n");
  EXPECT_THAT(refusal("tagline check a.yaml"), HasSubstr("a.yaml:3:3: "));
  folder.write("a.yaml", "seed: 2\nextends: nre\n");
  EXPECT_THAT(
      refusal("tagline check a.yaml"),
      HasSubstr("a.yaml:2:10: there is no file or ready recipe 'nre'; did you mean 'ner'?"));
}

TEST_F(Extends, RefusesACycle) {
  folder.write("a.yaml", "extends: b.yaml\n");
  folder.write("b.yaml", "extends: link.yaml\n");
  EXPECT_THAT(refusal("ln -s a.yaml link.yaml && tagline check a.yaml"),
              HasSubstr("b.yaml:1:10: pipelines extend one another in a cycle: a.yaml -> "));
}

TEST_F(Extends, NeverOverwritesItsBase) {
  folder.write("a.yaml", "extends: p.yaml\n");
  EXPECT_THAT(refusal("tagline train a.yaml -o p.yaml"), HasSubstr("is an input"));
}

TEST_F(Extends, NewTrainingDataIsNotScoredOnTheRecipesCorpus) {
  folder.write("ner.yaml", "{extends: ner, data: {main: {train: train.txt}}}");
  for (const std::string pipeline :
       {"ner.yaml", "ner --set data.main.train=train.txt --columns word,_,ner"}) {
    EXPECT_THAT(refusal("tagline train -o m " + pipeline + " && tagline eval m"),
                HasSubstr("has no test split"));
  }
  const auto data = json(
      "tagline check ner --json --columns word,_,ner "
      "--set data.main.test=train.txt --set data.main.train=train.txt")["data"];
  EXPECT_EQ(data["main"]["test"]["sentences"], 6);
  EXPECT_FALSE(data["main"].contains("dev"));
}

TEST_F(Extends, ALockNeedsNeitherFile) {
  folder.write("a.yaml", "{extends: p.yaml, data: {mine: {test: train.txt}}}");
  folder.write(
      "e.yaml",
      "{tagline: 1, pipeline: a.yaml, variants: {more: {set: {stages.pos.features+: 'word[2]'}}}}");
  run("tagline experiment e.yaml -o one && rm a.yaml p.yaml && tagline experiment one/lock.yaml -o "
      "two");
  EXPECT_THAT(contents(folder.path("one/lock.yaml")), HasSubstr("word[2]"));
}

}  // namespace
}  // namespace tagline::tests

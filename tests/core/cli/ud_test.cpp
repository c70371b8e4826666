// The recipe `ud`: joint columns, lemmas, learnt tokens, and the CoNLL 2018 measures.
#include "program.hpp"

namespace tagline::tests {
namespace {

// A sentence of CoNLL-U from rows of "ID,FORM,LEMMA,UPOS,XPOS,FEATS,MISC", which may be cut short.
std::string sentence(const std::vector<std::string>& rows) {
  std::string text;
  for (const std::string& row : rows) {
    std::vector<std::string> cells(1);
    for (const char c : row) c == ',' ? void(cells.emplace_back()) : cells.back().push_back(c);
    cells.resize(7, "_");
    cells.insert(cells.begin() + 6, 3, "_");
    for (const auto& cell : cells) text += cell + '\t';
    text.back() = '\n';
  }
  return text + '\n';
}

class Ud : public Program {
 protected:
  void train(const std::string& more = "") const { run("tagline train ud -o m.tagline " + more); }
  std::string words_of(const std::string& text) const {
    folder.write("in.txt", text);
    return run("tagline run m.tagline in.txt --to conll --layers word | tr -d '\\t' | tr '\\n' /");
  }
};

TEST_F(Ud, WritesMultiwordTokensAsRangesWithEveryColumn) {
  train();
  EXPECT_THAT(
      run("echo 'Ana llegó al puerto.' | tagline run m.tagline --to conllu"),
      HasSubstr(
          "# text = Ana llegó al puerto.\n" +
          sentence({"1,Ana,Ana,PROPN",
                    "2,llegó,llegar,VERB,_,Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin",
                    "3-4,al", "3,a,a,ADP",
                    "4,el,el,DET,_,Definite=Def|Gender=Masc|Number=Sing|PronType=Art",
                    "5,puerto,puerto,NOUN,_,Gender=Masc|Number=Sing,SpaceAfter=No",
                    "6,.,.,PUNCT"})));
  EXPECT_EQ(words_of("Del río. Al mar."), "De/el/río/.//A/el/mar/.//");
}

TEST_F(Ud, SkipsAnEmptyColumnAndLeavesTheInputsOwn) {
  train();
  folder.write("in.conllu", sentence({"1,niños,_,_,NC"}));
  EXPECT_THAT(run("tagline run m.tagline in.conllu --to conllu"),
              HasSubstr("niños\tniño\tNOUN\tNC\tGender"));
  const auto scores = json("tagline eval m.tagline --json");
  EXPECT_FALSE(scores.contains("xpos") || scores.contains("tags") ||
               scores["conll18"].contains("XPOS"));
  EXPECT_GT(scores["lemma"]["accuracy"], 0.9);
  EXPECT_LT(scores["pos"]["calibration_error"], 0.2);

  folder.write("bare.conllu", sentence({"1,a"}));
  EXPECT_THAT(refusal("tagline train ud --train bare.conllu -o n.tagline"),
              HasSubstr("nothing to learn"));
}

TEST_F(Ud, LearnsWordsWithSpacesAndWhereSentencesEnd) {
  std::string corpus;
  for (const std::string verb : {"ăn", "đi", "ngủ", "học", "chạy", "hát", "đọc", "nói"}) {
    corpus += sentence(
        {"1,sinh viên,sinh viên,NOUN", "2," + verb + "," + verb + ",VERB", "3,nhé,nhé,PART"});
  }
  folder.write("t.conllu", corpus);
  train("--train t.conllu");
  EXPECT_EQ(words_of("sinh viên ăn nhé sinh viên hát nhé"),
            "sinh viên/ăn/nhé//sinh viên/hát/nhé//");
  // What the treebank never shows is left to the rules.
  EXPECT_EQ(words_of("See https://example.org/a-b, 👍🏽!\n\nsinh\n\nviên"),
            "See/https://example.org/a-b/,/👍🏽/!//sinh//viên//");
}

TEST_F(Ud, KeepsOffsetsExact) {
  train();
  const std::string text = "¿Va  al río\u200e del\tpueblo?";
  folder.write("in.txt", text);
  const auto record = json("tagline run m.tagline in.txt --from lines --to jsonl");
  std::vector<std::tuple<std::string, int, int>> found;
  for (const auto& token : record["tokens"])
    found.emplace_back(token["word"], token["start"], token["end"]);
  EXPECT_THAT(found, testing::ElementsAreArray(decltype(found){{"¿", 0, 1},
                                                               {"Va", 1, 3},
                                                               {"a", 5, 6},
                                                               {"el", 6, 7},
                                                               {"río\u200e", 8, 12},
                                                               {"de", 13, 15},
                                                               {"el", 15, 16},
                                                               {"pueblo", 17, 23},
                                                               {"?", 23, 24}}));
}

// The counts are those of the shared task's script for the same output.
TEST_F(Ud, ScoresAsTheSharedTaskDoes) {
  train();
  const std::string def = "Definite=Def|Gender=Masc|Number=Sing|PronType=Art";
  folder.write("g.conllu",
               sentence({"1,Ana,_,PROPN,_,Typo=Yes",  // no lemma; no universal feature
                         "2,va,O,VERB",               // a lemma that looks like a tag
                         "3-4,al", "3,A,a,ADP", "4,lo,el,DET,_," + def,  // one word of two aligns
                         "5,del,del,ADP",                                // which the model expands
                         "6,río,río,NOUN,_,Number=Sing|Gender=Masc,SpaceAfter=No", "7,?,?,PUNCT"}));
  const auto scores = json("tagline eval m.tagline g.conllu --raw --json");
  const auto f1 = [&](const char* measure) {
    return scores["conll18"][measure]["f1"].get<double>();
  };
  EXPECT_EQ(f1("Tokens"), 1);
  EXPECT_EQ(f1("Sentences"), 1);
  EXPECT_NEAR(f1("Words"), 2 * 5.0 / (7 + 8), 1e-6);
  EXPECT_NEAR(f1("UFeats"), 2 * 4.0 / (7 + 8), 1e-6);
  EXPECT_NEAR(f1("Lemmas"), 2 * 4.0 / (7 + 8), 1e-6);
  EXPECT_NEAR(scores["word"]["f1"], f1("Words"), 1e-6);
  EXPECT_NEAR(scores["pos"]["f1"], f1("UPOS"), 1e-6);
  EXPECT_EQ(json("tagline eval m.tagline g.conllu --json")["lemma"]["tokens"], 6);
}

TEST_F(Ud, LendsItsStagesToAnotherPipeline) {
  train();
  folder.write("p.yaml",
               "tagline: 1\nstages:\n  word: {source: m.tagline}\n  lemma: {source: m.tagline}\n  "
               "kind: {source: m.tagline, stage: pos}\n");
  EXPECT_EQ(
      run("tagline train p.yaml -o n.tagline; echo 'del niño' | tagline run n.tagline --to conll"),
      "de\tde\tADP\nel\tel\tDET\nniño\tniño\tNOUN\n\n");
}

TEST_F(Ud, GivesAnyRecipeItsTokenizer) {
  run("tagline train pos --set 'data.main={corpus: starter-treebank}' --set "
      "stages.word.use=learnt-tokenizer -o m.tagline");
  EXPECT_EQ(words_of("Va al río."), "Va/a/el/río/.//");
}

TEST_F(Ud, SpellsApostrophesInLemmasAsTheTreebankDoes) {
  const auto lemma_after = [&](const std::string& row, const std::string& word) {
    folder.write("t.conllu", sentence({row}) + sentence({"1,вода,вода,NOUN"}));
    train("--train t.conllu");
    folder.write("in.conll", word + "\n");
    return run("tagline run m.tagline in.conll --layers lemma");
  };
  EXPECT_EQ(lemma_after("1,сім’ї,сім’я,NOUN", "сім’ї"), "сім’я\n\n");
  EXPECT_EQ(lemma_after("1,сім’ї,сім’я,NOUN", "сім'ї"), "сім'я\n\n");
  EXPECT_EQ(lemma_after("1,сім’ї,сім'я,NOUN", "сім’ї"), "сім'я\n\n");
}

TEST_F(Ud, TeachesAStudent) {
  train();
  folder.write("text.txt", "Los niños llegaron al río. Ana compró una casa grande.\n");
  EXPECT_THAT(run("tagline distill m.tagline ud --text text.txt -o s.tagline"), HasSubstr("lemma"));
  EXPECT_THAT(run("tagline run s.tagline text.txt --layers word,pos,lemma"),
              HasSubstr("niños\tNOUN\tniño\n"));
}

TEST_F(Ud, RefusesAMultiwordTokenWithNoText) {
  train();
  folder.write("in.conllu", sentence({"1-2,", "1,a", "2,el", "3,mar"}));
  EXPECT_THAT(refusal("tagline eval m.tagline in.conllu --raw"), HasSubstr("in.conllu:1:"));
}

TEST_F(Ud, RefusesAColumnThatIsNotLearnt) {
  EXPECT_THAT(refusal("tagline train ud -o m.tagline --set "
                      "'stages.lemma.train_on.tags=[main.feats, main.pos]'"),
              HasSubstr("in their order"));
  EXPECT_THAT(refusal("tagline train ud --set 'stages.tags.learn=[main.pos, main.feats]' "
                      "--set stages.lemma.train_on=null -o m.tagline"),
              HasSubstr("stage 'xpos' takes the column of its own name from 'pos + feats'"));
  EXPECT_THAT(refusal("tagline train ud --train " + source_path("corpora/starter/train.txt") +
                      " --columns word,pos -o m.tagline"),
              HasSubstr("has no column 'xpos'"));
}

}  // namespace
}  // namespace tagline::tests

// A model tokenizes text as its training data was tokenized.
#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Tokenization : public Program {
 protected:
  // Each token ends with a bar, and each sequence with a line end.
  std::string split(const std::string& text, const std::string& flags = "") const {
    folder.write("in.txt", text);
    return run("tagline run m in.txt --to conll --layers word " + flags +
               R"( | awk -F '\t' '{printf $1 == "" ? "\n" : $1 "|"}')");
  }

  void write_chinese() const {
    std::string corpus;
    for (const char* city :
         {"北 B-LOC\n京 I-LOC\n", "上 B-LOC\n海 I-LOC\n", "广 B-LOC\n州 I-LOC\n"}) {
      for (const char* verb : {"喜 O\n欢 O\n", "离 O\n开 O\n", "参 O\n观 O\n"}) {
        corpus += std::string("我 O\n们 O\n") + verb + city + "。 O\n\n";
      }
    }
    folder.write("zh.txt", corpus);
  }
};

TEST_F(Tokenization, ChineseWithACharacterALineGivesCharacters) {
  write_chinese();
  run("tagline train ner --train zh.txt -o m");
  EXPECT_EQ(split("我们喜欢北京。我们离开上海。"),
            "我|们|喜|欢|北|京|。|\n我|们|离|开|上|海|。|\n");
  EXPECT_THAT(run("tagline inspect m"), HasSubstr("tokens: characters, as in the training data"));
  EXPECT_EQ(json("tagline eval m zh.txt --raw --json")["ner"]["f1"], 1);
}

TEST_F(Tokenization, RawScoresShowATokenizerThatDoesNotFitTheData) {
  write_chinese();
  run("tagline train ner --train zh.txt -o m --set stages.word.tokens=words");
  EXPECT_THAT(split("我们喜欢北京。"), HasSubstr("北京|"));
  EXPECT_LT(json("tagline eval m zh.txt --raw --json")["word"]["f1"], 0.5);
}

TEST_F(Tokenization, RawScoresAreOfTextAsPeopleWriteIt) {
  folder.write("gold.txt", "(\nHe\ndid\nn't\n,\nSir\n)\n.\n");
  folder.write("t.yaml", "{language: en, stages: {word: {use: icu-tokenizer}}}");
  const std::string score = "tagline eval t.yaml gold.txt --raw --json";
  EXPECT_EQ(json(score)["word"]["f1"], 1);
  // "(He didn't, Sir)."
  EXPECT_EQ(json(score + " --set stages.word.tokens=whitespace")["word"]["predicted_spans"], 3);
}

TEST_F(Tokenization, AddressesAreSplitAtSpacesAndAreOneSequenceEach) {
  for (const std::string recipe : {"fields", "pos"}) {
    run("tagline train " + recipe + " --train $SOURCE/corpora/starter/addresses-train.txt -o m");
    EXPECT_EQ(split("12 Elm St., Ely, NV 89301-1234\nP.O. Box 7. The Mill\n"),
              "12|Elm|St.,|Ely,|NV|89301-1234|\nP.O.|Box|7.|The|Mill|\n");
    EXPECT_EQ(split("12 Elm St.\nEly\n", "--from text"), "12|Elm|St.|Ely|\n");
    const std::string score = "tagline eval m $SOURCE/corpora/starter/addresses-test.txt --json";
    const auto raw = json(score + " --raw");
    const char* layer = recipe == "pos" ? "pos" : "label";
    EXPECT_EQ(raw["sentence"]["f1"], 1);
    EXPECT_EQ(raw[layer]["sequence_accuracy"], json(score)[layer]["sequence_accuracy"]);
  }
}

TEST_F(Tokenization, CitationsWithEveryMarkApartAreSplitSo) {
  std::string corpus;
  for (int i = 0; i < 9; ++i) corpus += "J A\n. A\nLee A\n, A\n12 V\n: V\n45 P\n\n";
  folder.write("citations.txt", corpus);
  run("tagline train fields --train citations.txt -o m");
  EXPECT_EQ(split("K. Roy, 3:17"), "K|.|Roy|,|3|:|17|\n");
}

TEST_F(Tokenization, HyphensFollowTheData) {
  std::string corpus;
  for (int i = 0; i < 9; ++i) corpus += "It X\nis X\nwell-known Y\n, X\nso X\n. X\n\n";
  folder.write("en.txt", corpus);
  run("tagline train pos --train en.txt --language en -o m");
  EXPECT_EQ(split("A far-off land."), "A|far-off|land|.|\n");
  run("tagline train pos --train en.txt -o m --set stages.word.split_hyphens=true");
  EXPECT_EQ(split("A far-off land."), "A|far|-|off|land|.|\n");
}

TEST_F(Tokenization, TextWithoutTokensIsSplitAlikeInTrainingAndInUse) {
  std::string records;
  for (int i = 0; i < 30; ++i)
    records += R"({"text": "12 Elm St, Ely", "spans": [[11, 14, "LOC"]]})"
               "\n";
  folder.write("a.jsonl", records);
  run("tagline train ner --train a.jsonl -o m");
  EXPECT_EQ(split("12 Elm St, Ely"), "12|Elm|St|,|Ely|\n");
  EXPECT_THAT(run("tagline inspect m"), HasSubstr("tokens: words, by default"));
}

TEST_F(Tokenization, AFrozenTokenizerKeepsItsChoice) {
  write_chinese();
  folder.write("new.yaml", "stages: {ner: {source: old}}");
  run("tagline train ner --train zh.txt -o old && tagline train new.yaml -o m");
  EXPECT_EQ(split("我们喜欢北京。"), "我|们|喜|欢|北|京|。|\n");
}

}  // namespace
}  // namespace tagline::tests

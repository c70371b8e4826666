#include <random>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class RawEval : public Program {
 protected:
  nlohmann::json cutting(const std::string& name, const std::string& bytes) const {
    folder.write(name, bytes);
    return json(score_tokenizer(name));
  }
  std::string score_tokenizer(const std::string& file) const {
    folder.write("cut.yaml", "{language: en, stages: {word: {use: icu-tokenizer}}}");
    return "tagline eval cut.yaml --raw --json " + file;
  }
  static std::string row(const std::string& id, const std::string& form) {
    return id + "\t" + form + "\t_\t_\t_\t_\t_\t_\t_\t_\n";
  }
  // Gold, predicted, correct.
  static std::vector<std::size_t> spans(const nlohmann::json& score) {
    return {score.at("gold_spans"), score.at("predicted_spans"), score.at("correct_spans")};
  }
};

using testing::ElementsAre;

TEST_F(RawEval, RebuildsParagraphsAndMultiwordTokensOfConllu) {
  auto scores =
      cutting("a.conllu", "# newdoc\n# text = I don't\n" + row("1", "I") + row("2-3", "don't") +
                              row("2", "do") + row("3", "n't") + "\n# newpar\n# text = go\n" +
                              row("1", "go") + "\n# text = au lit.\n" + row("1-2", "au") +
                              row("1", "à") + row("2", "le") + row("3", "lit") + row("4", "."));
  // "au" is neither of its words, and nothing shows that "go" ends a sentence.
  EXPECT_THAT(spans(scores["word"]), ElementsAre(8, 7, 6));
  // As written, "au" is one token; so is "don't", which the tokenizer splits.
  EXPECT_THAT(spans(scores["token"]), ElementsAre(6, 7, 5));
  EXPECT_THAT(spans(scores["sentence"]), ElementsAre(3, 2, 1));
}

TEST_F(RawEval, TakesTheTextOfColumnFilesFromCommentsThatFit) {
  EXPECT_THAT(spans(cutting("a.txt", "# text = catfish\ncat\nfish\n")["word"]),
              ElementsAre(2, 1, 0));
  EXPECT_THAT(spans(cutting("a.txt", "cat\nfish\n")["word"]), ElementsAre(2, 2, 2));
  EXPECT_THAT(spans(cutting("a.txt", "# text = dogfish\ncat\nfish\n")["word"]),
              ElementsAre(2, 2, 2));
  EXPECT_THAT(attempt(score_tokenizer("a.txt")).err, HasSubstr("a.txt:2: the words are not"));
}

TEST_F(RawEval, WordsMatchBruteForceOnRandomCuts) {
  std::mt19937 random(3);
  std::string file;
  std::size_t gold = 0;
  std::size_t predicted = 0;
  std::size_t correct = 0;
  for (int sentence = 0; sentence < 100; ++sentence) {
    // Letters between spaces are the tokenizer's words; gold cuts some of them further.
    std::string text;
    std::string rows;
    for (auto words = 1 + random() % 6; words > 0; --words) {
      const auto pieces = 1 + random() % 3;
      for (unsigned piece = 0; piece < pieces; ++piece) {
        const std::string letters(1 + random() % 3, 'x');
        text += letters;
        rows += letters + "\n";
      }
      text += std::string(1 + random() % 2, ' ');
      gold += pieces;
      ++predicted;
      correct += pieces == 1;
    }
    file += "# text = " + text + "\n" + rows + "\n";
  }
  EXPECT_THAT(spans(cutting("a.txt", file)["word"]), ElementsAre(gold, predicted, correct));
}

TEST_F(RawEval, AMiscutTokenIsAnError) {
  train_pipeline();
  folder.write(
      "a.txt",
      "# text = Ann saw New York.\nAnn NNP B-PER\nsaw VBD O\nNew NNP B-LOC\nYork. NNP I-LOC\n");
  auto scores = json("tagline eval m.tagline a.txt --raw --json");
  EXPECT_THAT(spans(scores["pos"]), ElementsAre(4, 5, 3));
  EXPECT_EQ(scores["pos"]["accuracy"], 0.75);
  EXPECT_THAT(spans(scores["ner"]), ElementsAre(2, 2, 1));
  EXPECT_THAT(spans(scores["tags"]), ElementsAre(2, 2, 1));

  folder.write("a.txt", "Ann ? ?\nsaw VBD O\nNew NNP B-LOC\nYork NNP I-LOC\n. . O\n");
  scores = json("tagline eval m.tagline a.txt --raw --json");
  EXPECT_THAT(spans(scores["pos"]), ElementsAre(4, 4, 4));
  EXPECT_THAT(spans(scores["ner"]), ElementsAre(1, 1, 1));
}

TEST_F(RawEval, OffsetsAreNotWidenedToTheTokenizersTokens) {
  train_pipeline();
  folder.write("a.jsonl", R"({"text": "Ann saw New York.", "spans": {"ner": [)"
                          R"({"start": 0, "end": 2, "type": "PER"},)"
                          R"({"start": 8, "end": 16, "type": "LOC"}]}})");
  auto scores = json("tagline eval m.tagline a.jsonl --raw --json");
  EXPECT_THAT(spans(scores["ner"]), ElementsAre(2, 2, 1));
  EXPECT_FALSE(scores.contains("word"));
}

TEST_F(RawEval, NeedsATokenizer) {
  write_pipeline();
  EXPECT_THAT(
      refusal("tagline train p.yaml -o m --set stages.word=null; tagline eval m train.txt --raw"),
      HasSubstr("no tokenizer"));
}

TEST_F(RawEval, FindsTheWordsAndSentencesOfEwt) {
  SKIP_WITHOUT_CORPORA();
  auto scores = json(score_tokenizer(corpus_path("en-ewt/test.conllu")));
  EXPECT_EQ(scores["word"]["gold_spans"], 25094);
  EXPECT_GE(scores["word"]["f1"], 0.985);
  EXPECT_GE(scores["sentence"]["f1"], 0.84);
}

}  // namespace
}  // namespace tagline::tests

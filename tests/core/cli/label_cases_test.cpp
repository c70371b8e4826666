// Labels as people spell them, in every format and command.
#include <fmt/format.h>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;
using Spelling = std::array<std::string, 4>;  // of B-PER, I-PER, O and B-LOC

class LabelCases : public Program {
 protected:
  static std::vector<Rows> corpus(const Spelling& tags) {
    std::vector<Rows> sentences;
    for (const char* name : {"Ann", "Bo", "Cy", "Di"}) {
      sentences.push_back({{name, tags[0]},
                           {"Lee", tags[1]},
                           {"flew", tags[2]},
                           {"to", tags[2]},
                           {"Oslo", tags[3]}});
    }
    return sentences;
  }

  // Writes d.FORMAT, and returns its name.
  std::string save(const std::vector<Rows>& sentences, const std::string& format) const {
    std::string text = format == "csv" ? "Word,Tag\n" : "";
    if (format == "conllup") text = "# global.columns = FORM NER\n";
    for (const Rows& rows : sentences) {
      nlohmann::json record;
      int id = 0;
      for (const auto& [word, label] : rows) {
        record["tokens"].push_back(word);
        record["ner"].push_back(label);
        if (format == "conllu") {
          text += fmt::format("{}\t{}\t_\t_\t_\t_\t_\t_\t_\tner={}\n", ++id, word, label);
        } else if (format != "jsonl") {
          text += word + (format == "csv" ? ',' : '\t') + label + '\n';
        }
      }
      text += (format == "jsonl" ? record.dump() : "") + '\n';
    }
    folder.write("d." + format, text);
    return "d." + format;
  }

  static std::string training(const std::string& recipe, const std::string& file) {
    return "tagline train " + recipe + " --train " + file + " --threads 1 -q -o m.tagline";
  }
};

const Spelling clean_tags{"B-PER", "I-PER", "O", "B-LOC"};
const std::vector<Spelling> tag_spellings{
    {"PER-B", "PER-I", "O", "LOC-B"},
    {"PER_B", "PER_E", "0", "LOC_S"},
    {"B:PER", "I:PER", "O", "B:LOC"},
    {"B-PER", "I-PER", "0", "B-LOC"},
    {"B-PER", "I-PER", "_", "B-LOC"},
    {"B-PER", "I-PER", "-", "B-LOC"},
    {"B-PER", "I-PER", "\u041E", "B-LOC"},
    {"PER", "PER", "_", "LOC"},
    {"B-PER\u00A0", "\u200BI-PER", "O\u3000", "B-\u00A0LOC\uFEFF"}};
const std::string clean_rows = "Ann\tB-PER\nLee\tI-PER\nflew\tO\nto\tO\nOslo\tB-LOC\n\n";

TEST_F(LabelCases, EverySpellingConvertsToTheSameSpansFromEveryFormat) {
  for (const Spelling& tags : tag_spellings) {
    for (const char* format : {"conll", "csv", "conllu", "conllup", "jsonl"}) {
      const std::string file = save({corpus(tags)[0]}, format);
      EXPECT_EQ(run("tagline convert " + file + " --columns word,ner --scheme iob2 --to conll"),
                clean_rows)
          << tags[0] << tags[2] << format;
    }
  }
}

TEST_F(LabelCases, EverySpellingTrainsAndIsScoredAsTheCleanFile) {
  folder.write("clean.conll", clean_rows);
  for (const Spelling& tags : tag_spellings) {
    const std::string file = save(corpus(tags), "conll");
    run(training("ner", file));
    EXPECT_EQ(run("echo Ann Lee flew to Oslo | tagline run m.tagline"), clean_rows)
        << tags[0] << tags[2];
    for (const std::string& test :
         {file, save(corpus(tags), "jsonl"), std::string("clean.conll")}) {
      EXPECT_EQ(json("tagline eval m.tagline --json " + test)["ner"]["f1"], 1)
          << tags[0] << tags[2];
    }
  }
}

TEST_F(LabelCases, EachSideOfAScoredFileMayHaveItsOwnSpelling) {
  for (const Spelling& tags : tag_spellings) {
    folder.write("s.txt", fmt::format("a\t{}\tB-PER\nb\t{}\tI-PER\nc\t{}\tO\nd\t{}\tO\n", tags[0],
                                      tags[1], tags[2], tags[3]));
    const auto score = json("tagline score s.txt --json");
    EXPECT_EQ(score["precision"], 1) << tags[0] << tags[2];
    EXPECT_EQ(score["recall"], 0.5) << tags[0] << tags[2];
  }
}

TEST_F(LabelCases, PlainLabelsThatResembleTagsAreLeftAlone) {
  for (const std::string rows : {"a\tNOUN-S\nb\tVERB\nc\tDET\n\n", "a\t0\nb\t1\nc\t0\n\n",
                                 "a\t_\nb\tCase=Nom\nc\t_\n\n", "a\t-\nb\tNN\nc\tVB\n\n"}) {
    folder.write("p.conll", rows);
    EXPECT_EQ(run("tagline convert p.conll --columns word,tag --scheme iob2"), rows);
  }
}

TEST_F(LabelCases, NumberedEntityLabelsAreRefused) {
  for (const char* format : {"conll", "csv"}) {
    EXPECT_THAT(refusal(training("ner", save(corpus({"1", "2", "0", "3"}), format))),
                HasSubstr("are numbers"));
  }
}

TEST_F(LabelCases, RelabelComesBeforeRespelling) {
  save(corpus({"B-PER", "I-PER", "_", "B-LOC"}), "conll");
  const auto report =
      json("tagline check ner --json --set 'data.main={train: d.conll, relabel: {_: \"?\"}}'");
  EXPECT_EQ(report["data"]["main"]["train"]["columns"]["ner"]["labels"]["?"], 8);
}

TEST_F(LabelCases, OneStrayTagOfAnotherSchemeIsNamedAndNotLearnt) {
  auto sentences = corpus(clean_tags);
  sentences.push_back({{"New", "B-LOC"}, {"York", "E-LOC"}});
  save(sentences, "conll");
  folder.write("p.yaml",
               "data: {d: {train: d.conll, columns: [word, ner]}}\n"
               "stages: {ner: {use: crf, learn: d.ner, features: ['word[0]']}}\n");
  EXPECT_THAT(attempt("tagline train p.yaml -o m.tagline").err,
              ::testing::ContainsRegex("d.conll:26: .*E-LOC"));
  EXPECT_EQ(
      run("printf 'New\\nYork\\n\\nOslo\\n' | tagline run m.tagline --columns word --layers ner"),
      "B-LOC\nI-LOC\n\nB-LOC\n\n");
}

TEST_F(LabelCases, SwappedColumnsAreRefused) {
  const std::vector<Rows> files{
      {{"B-PER", "Ann"}, {"O", "left"}},
      {{"PER-B", "राम"}, {"0", "घर"}, {"0", "गया"}},
      {{"PER", "Ann"}, {"O", "flew"}, {"O", "home"}},
      {{"DT", "The"}, {"NN", "dog"}, {"VBZ", "barks"}, {".", "."}},
      {{"N_NN", "घर"}, {"V_VM", "गया"}, {"N_NN", "पानी"}},
      {{"B", "北"}, {"E", "京"}, {"S", "很"}, {"S", "大"}},
      {{"noun", "cats"}, {"verb", "eat"}, {"noun", "fish"}, {"verb", "like"}, {"noun", "milk"}}};
  run(training("pos", save(corpus(clean_tags), "conll")));
  for (const Rows& rows : files) {
    for (const char* format : {"conll", "csv", "jsonl"}) {
      const std::string file = save({rows}, format);
      EXPECT_THAT(refusal(training("ner", file)), HasSubstr("swapped")) << rows[0].first << format;
      EXPECT_THAT(refusal("tagline convert --columns word,ner " + file), HasSubstr("swapped"));
    }
    EXPECT_THAT(refusal("tagline eval m.tagline d.conll"), HasSubstr("d.conll:1: "));
  }
}

TEST_F(LabelCases, MoreLabelsThanWordsAreNoSwap) {
  const std::vector<Rows> files{
      {{"be", "been"}, {"be", "being"}, {"go", "goes"}, {"go", "gone"}, {"go", "went"}},
      {{"A", "ah"}, {"A", "ey"}, {"C", "kay"}, {"C", "ess"}, {"A", "aa"}},
      {{"shi", "是"}, {"shi", "市"}, {"shi", "十"}, {"ma", "马"}, {"ma", "吗"}},
      {{"la", "Case=Nom"}, {"la", "Case=Acc"}, {"el", "Case=Dat"}, {"el", "Case=Gen"}},
      {{"DT", "B-NP"}, {"NN", "I-NP"}, {"NN", "B-NP"}, {"VB", "B-VP"}},
      {{"ELM", "street"}, {"ELY", "city"}, {"NV", "state"}}};
  for (const Rows& rows : files) run("tagline convert --columns word,tag " + save({rows}, "conll"));
}

TEST_F(LabelCases, ALanguageCodeBeforeEveryTokenIsRefused) {
  for (const std::string code : {"en:", "zh-min-nan:"}) {
    for (const char* format : {"conll", "jsonl"}) {
      const std::string file = save({{{code + "Ann", "B-PER"}, {code + ",", "O"}}}, format);
      EXPECT_THAT(refusal(training("ner", file)), HasSubstr("sed 's/" + code + "//'"));
      EXPECT_THAT(refusal("tagline convert --columns word,ner " + file), HasSubstr(file + ":1: "));
    }
  }
  run("tagline convert --columns word,ner " +
      save({{{"re:Ann", "B-PER"}, {"left", "O"}}}, "conll"));
}

// conlleval counts the row of -DOCSTART- as a token, and ends a sentence at one that begins -X-.
TEST_F(LabelCases, ScoreCountsMarksAsConllevalDoes) {
  folder.write("s.txt", "-DOCSTART- O O\n\na I-PER I-PER\n-X- O O\nb I-PER I-PER\nc O I-LOC\n");
  EXPECT_THAT(run("tagline score s.txt"),
              StartsWith("processed 4 tokens with 2 phrases; found: 3 phrases; correct: 2.\n"
                         "accuracy:  75.00%"));
  folder.write("s.txt", "-DOCSTART- O O\n\na NN NN\nb VB NN\nc DT DT\n");
  const auto plain = json("tagline score s.txt --json");
  EXPECT_EQ(plain["accuracy"], 0.75);
  EXPECT_FALSE(plain.contains("f1"));
}

}  // namespace
}  // namespace tagline::tests

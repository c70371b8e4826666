// CoNLL-U as Universal Dependencies has it.
#include <fmt/core.h>

#include <set>
#include <sstream>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Treebank : public Program {
 protected:
  static std::string row(int id, std::string_view word, std::string_view upos,
                         std::string_view xpos, std::string_view misc = "_") {
    return fmt::format("{}\t{}\t_\t{}\t{}\t_\t_\t_\t_\t{}\n", id, word, upos, xpos, misc);
  }
  static std::string sentence(std::string_view first, std::string_view second) {
    return "# sent_id = 1\n" + row(1, "Ann", "PROPN", first) + row(2, "saw", "VERB", second) + "\n";
  }

  // By UD's rules for comments. Returns the number of sentences.
  static std::size_t expect_valid(const std::string& text) {
    std::set<std::string> ids;
    std::multiset<std::string> keys;
    bool has_rows = false;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (line.empty()) {
        EXPECT_TRUE(has_rows && keys.count("sent_id") == 1 && keys.count("newdoc") <= 1) << text;
        keys.clear();
      } else if (line[0] == '#') {
        EXPECT_FALSE(has_rows) << line;
        keys.insert(line.substr(2, line.find(' ', 2) - 2));
        EXPECT_TRUE(!line.starts_with("# sent_id") || ids.insert(line).second) << line;
      }
      has_rows = !line.empty() && line[0] != '#';
    }
    EXPECT_TRUE(keys.empty() && !has_rows) << text;
    return ids.size();
  }
};

TEST_F(Treebank, PennTagsGoToXposAndUniversalOnesToUpos) {
  write_pipeline();
  run("sed -i '/New\\|York\\|^\\./d' train.txt; tagline train p.yaml -o m.tagline");
  folder.write("x.conllu", sentence("a", "b"));
  EXPECT_EQ(run("tagline run m.tagline x.conllu --layers pos,xpos"), sentence("NNP", "VBD"));
  EXPECT_EQ(run("echo Ann saw | tagline run m.tagline --to conllu | grep ^1 | cut -f4,5"),
            "_\tNNP\n");
  EXPECT_THAT(run("tagline run m.tagline x.conllu --to conllup"), HasSubstr("PROPN\tNNP"));

  run("sed -i 's/NNP/NOUN/; s/VBD/AUX/' train.txt");
  run("tagline train p.yaml -o m.tagline");
  EXPECT_EQ(run("tagline run m.tagline x.conllu | grep -v '#' | cut -f4,5 | xargs"),
            "NOUN a AUX b\n");
}

TEST_F(Treebank, ConvertedPennTagsAreXposAndStillReadAsPos) {
  folder.write("in.conll", "Ann\tNNP\n%\tSYM\n\n");
  EXPECT_EQ(run("tagline convert in.conll --columns word,pos -o x.conllu; grep -v '#' x.conllu"),
            row(1, "Ann", "_", "NNP") + row(2, "%", "_", "SYM") + "\n");
  EXPECT_EQ(run("tagline convert x.conllu --layers word,pos --to slash"), "Ann/NNP %/SYM\n");
  run("tagline convert x.conllu --layers word,pos | cmp x.conllu");
}

TEST_F(Treebank, EvalScoresTheColumnThatHasTheModelsTags) {
  train_pipeline();
  folder.write("x.conllu", sentence("NNP", "VBZ"));
  for (const char* input : {"x.conllu", "x.conllu --raw", "- --from conllu --columns word,pos"}) {
    EXPECT_EQ(
        json(fmt::format("tagline eval m.tagline {} --json < x.conllu", input))["pos"]["accuracy"],
        0.5)
        << input;
  }
}

TEST_F(Treebank, EvalRefusesAnotherTagSet) {
  train_pipeline();
  folder.write("x.conllu", sentence("_", "_"));
  for (const std::string flags : {"", " --raw"}) {
    EXPECT_THAT(refusal("tagline eval m.tagline x.conllu" + flags),
                HasSubstr("x.conllu:2: the column 'pos' (PROPN, VERB) has another tag set"));
  }
  folder.write("x.txt", "Ann NNP B-person\nsaw VBD O\n");
  refusal("tagline eval m.tagline x.txt --columns word,_,ner");
  EXPECT_FALSE(json("tagline eval m.tagline x.txt --json").contains("ner"));
  EXPECT_EQ(
      json("tagline eval m.tagline x.txt --json --set 'data.mine.relabel={B-person: B-PER}'")["ner"]
                                                                                             ["f1"],
      1);
}

TEST_F(Treebank, SeveralFilesHaveNoIdTwice) {
  train_pipeline();
  folder.write("a.txt", "Ann saw York.\n");
  folder.write("a.json", R"([{"text": "Ann"}, {"text": ""}, {"text": "Bo"}])");
  folder.write("a.conllu", sentence("a", "b"));
  const std::string label = "tagline run m.tagline --to conllu ";
  EXPECT_EQ(expect_valid(run(label + "a.txt a.txt a.json a.json a.conllu")), 7U);
  run(label + "a.conllu a.conllu -o two.conllu; " + label + "a.txt -o made.conllu");
  EXPECT_EQ(expect_valid(run(label + "two.conllu two.conllu a.conllu two.conllu")), 7U);
  EXPECT_EQ(expect_valid(run(label + "a.conllu two.conllu")), 3U);
  EXPECT_EQ(expect_valid(run(label + "a.txt made.conllu")), 2U);
  EXPECT_EQ(run(label + "a.conllu made.conllu | grep sent_id"), "# sent_id = 1\n# sent_id = 1-1\n");
  EXPECT_EQ(run("tagline run m.tagline a.txt a.txt --to csv | cut -d, -f1 | uniq | tail -n+2"),
            "d1s1\nd2s1\n");
}

TEST_F(Treebank, ALineThatIsSplitIntoDocumentsHasNoIdTwice) {
  EXPECT_GT(expect_valid(run("yes \"It is $(printf %0999d 1).\" | head -2500 | tr '\\n' ' ' | "
                             "tagline convert --to conllu")),
            1U);
}

TEST_F(Treebank, EmptyDocumentsLeaveNoMark) {
  const std::string mark = "-DOCSTART- O\n\n";
  folder.write("a.conll", mark + mark + "Ann O\n\n" + mark + "# newdoc id = b\nBo O\n\n" + mark);
  const std::string made = run("tagline convert a.conll --columns word,ner --to conllu");
  EXPECT_EQ(expect_valid(made), 2U);
  EXPECT_THAT(made, HasSubstr("# newdoc id = b\n"));

  const std::string kept = "# newdoc id = b\n" + sentence("a", "b");
  folder.write("a.conllu", "# newdoc id = a\n\n" + kept + "# newdoc id = c\n");
  EXPECT_EQ(run("tagline convert a.conllu"), kept);
}

TEST_F(Treebank, ColumnsAreDeclaredOnceForSeveralFiles) {
  train_pipeline();
  folder.write("a.conllup", "# global.columns = ID FORM\n1\tAnn\n\n");
  folder.write("b.conllup", "# global.columns = ID FORM LEMMA\n1\tAnn\tAnn\n\n");
  folder.write("empty.conllup", "");
  EXPECT_EQ(run("tagline run m.tagline empty.conllup a.conllup a.conllup | grep -n global"),
            "1:# global.columns = ID FORM XPOS TAGLINE:NER\n");
  EXPECT_THAT(refusal("tagline run m.tagline a.conllup b.conllup"), StartsWith("b.conllup: has"));
}

TEST_F(Treebank, ConvertingKeepsMisc) {
  const std::string rows =
      row(1, "Ann", "X", "_", "ner=B-PER") + row(2, "ging", "X", "_", "Gloss=went|Odd|ner=O");
  folder.write("a.conllu", rows + "\n");
  const auto record = json("tagline convert a.conllu --to jsonl");
  EXPECT_EQ(record["spans"]["ner"][0]["text"], "Ann");
  EXPECT_EQ(record["tokens"][1]["misc"], "Gloss=went|Odd|ner=O");
  for (const std::string format : {"conll", "csv", "json"}) {
    EXPECT_THAT(run("tagline convert a.conllu --to " + format), HasSubstr("Gloss=went|Odd"));
    EXPECT_THAT(run("cat a.conllu | tagline convert --from conllu --to " + format),
                HasSubstr("Gloss=went|Odd"));
  }
  EXPECT_THAT(run("tagline convert a.conllu -o a.jsonl; tagline convert a.jsonl --to conllu"),
              HasSubstr(rows));
}

}  // namespace
}  // namespace tagline::tests

#include <fmt/core.h>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

// The teacher is a list of names that the gold lacks. In the text, nothing but the list tells them
// from the things beside them.
class Distill : public Program {
 protected:
  void SetUp() override {
    std::string gold;
    std::string text;
    std::string people;
    for (int i = 0; i < 30; ++i) {
      gold += fmt::format(
          "we O\nsaw O\nann{0} B-PER\nlee I-PER\nin O\noslo B-LOC\n\n"
          "we O\nsaw O\nann{0} B-PER\n\n"
          "we O\nsaw O\ncat{0} O\n\n"
          "we O\nsaw O\ncat{0} O\nin O\noslo B-LOC\n\n",
          i % 3);
      for (const char* subject : {"we", "they", "you"}) {
        text += fmt::format("{1} saw bo{0}\n\n{1} saw dog{0}\n\n", i, subject);
      }
      people += fmt::format("bo{}\n", i);
    }
    std::string known = "we saw cat0";
    for (int i = 0; i < 12; ++i) text += (known += " in oslo") + "\n\n";
    folder.write("gold.txt", gold);
    folder.write("text.txt", text);
    folder.write("people.txt", people);
    folder.write("dev.txt", "saw O\nbo20 B-PER\n\nsaw O\ndog20 O\n\nsaw O\nbo21 B-PER\n");
    write_teacher("PER: people.txt");
    folder.write("student.yaml", R"(
stages:
  word: {use: icu-tokenizer}
  tags: {use: crf, learn: main.ner, features: ["word[-1..1]"]}
  ner: {use: bilou, from: tags}
)");
  }

  void write_teacher(const std::string& lists) const {
    folder.write("teacher.yaml",
                 "stages:\n  word: {use: icu-tokenizer}\n"
                 "  names: {use: gazetteer, lists: {" +
                     lists +
                     "}}\n"
                     "  ner: {use: bilou, from: names.tags}\n");
  }
  static std::string distill(const std::string& flags) {
    return "tagline distill teacher.yaml student.yaml --train gold.txt --text text.txt " + flags;
  }
  std::string labelled(const std::string& text, const std::string& layer = "ner") const {
    return run("echo '" + text + "' | tagline run m.tagline --to inline --layers word," + layer);
  }
};

TEST_F(Distill, TeachesWhatTheGoldLacksAndComparesTheThree) {
  const auto result = json(distill("--dev dev.txt -o m.tagline --json"));
  EXPECT_EQ(labelled("we saw bo20"), "we saw [PER bo20]\n");
  EXPECT_EQ(labelled("we saw dog20"), "we saw dog20\n");
  EXPECT_EQ(result["teacher"]["columns"]["ner"]["dev"], 1);
  EXPECT_EQ(result["student"]["columns"]["ner"]["dev"],
            json("tagline eval m.tagline --split dev --json")["ner"]["f1"]);
  run("tagline train student.yaml --train gold.txt --dev dev.txt -o plain.tagline");
  EXPECT_EQ(result["undistilled"]["columns"]["ner"]["dev"],
            json("tagline eval plain.tagline --split dev --json")["ner"]["f1"]);
  EXPECT_LT(result["undistilled"]["columns"]["ner"]["dev"], 1);
  EXPECT_EQ(result["student"]["bytes"], std::stoi(run("wc -c < m.tagline")));
  EXPECT_THAT(run(distill("-o m.tagline")), ::testing::ContainsRegex("undistilled +ner"));
}

TEST_F(Distill, SpendsASmallBudgetOnWhatTheStudentDoubts) {
  EXPECT_EQ(json(distill("--tokens 61 -o m.tagline --json"))["tokens"], 60);
  // Only the sentences about a new name or thing have three tokens.
  EXPECT_EQ(run("awk 'NR > 1 { print NF - 1 }' m.tagline.labels | sort -u"), "3\n");
}

TEST_F(Distill, TeachesNamesInLowerCaseToo) {
  std::string text;
  for (int i = 0; i < 400; ++i) text += fmt::format("we saw Bo {0}\n\nwe saw Dog {0}\n\n", i);
  folder.write("text.txt", text);
  folder.write("people.txt", "Bo\n");
  run(distill("-o m.tagline"));
  EXPECT_EQ(labelled("we saw bo 7"), "we saw [PER bo] 7\n");
  EXPECT_EQ(labelled("we saw dog 7"), "we saw dog 7\n");
}

TEST_F(Distill, AsksOnceAboutASentenceAndNeverAboutTheGold) {
  folder.write("text.txt", "we saw bo1\n\nwe saw bo1\n\nsaw bo20\n\nwe saw cat1\n");
  EXPECT_EQ(json(distill("--test dev.txt -o m.tagline --json"))["sentences"], 1);
  folder.write("text.txt", "");
  EXPECT_THAT(refusal(distill("-o m.tagline")), HasSubstr("text.txt: has no sentence"));
}

TEST_F(Distill, GoesOnAfterAnInterruptionToTheSameModel) {
  run(distill("--tokens 150 -o whole.tagline"));
  run("head -c 700 whole.tagline.labels > m.tagline.labels");
  const Outcome resumed = attempt(distill("--tokens 150 -o m.tagline --threads 1"));
  EXPECT_THAT(resumed.err, Not(HasSubstr("; 0 more were in")));
  run("cmp whole.tagline m.tagline");
  EXPECT_THAT(attempt(distill("--tokens 150 -o m.tagline")).err, HasSubstr("labelled 0 tokens"));
  EXPECT_EQ(run("grep -c -e saw -e bo1 m.tagline.labels || true"), "0\n");

  write_teacher("LOC: people.txt");
  run(distill("-o m.tagline"));
  EXPECT_EQ(labelled("we saw bo20"), "we saw [LOC bo20]\n");
}

TEST_F(Distill, KeepsToTheTypesAndTheSchemeOfTheGold) {
  run("sed -i -z 's/I-PER/E-PER/g; s/B-LOC/S-LOC/g; s/B-PER\\n\\n/S-PER\\n\\n/g' gold.txt; sed "
      "s/bo/dog/ people.txt > dogs.txt");
  write_teacher("PER: people.txt, ANIMAL: dogs.txt");
  const Outcome outcome = attempt(distill("-o m.tagline"));
  EXPECT_THAT(outcome.err, HasSubstr("has no ANIMAL"));
  EXPECT_THAT(outcome.err, HasSubstr("the teacher finds no LOC"));
  EXPECT_EQ(labelled("we saw dog20"), "we saw dog20\n");
  EXPECT_EQ(labelled("we saw bo20", "tags"), "we/O saw/O bo20/S-PER\n");
  EXPECT_EQ(labelled("we saw cat2 in oslo"), "we saw cat2 in [LOC oslo]\n");
}

TEST_F(Distill, TeachesPlainLabelsFromSeveralFiles) {
  run(R"(head -300 $SOURCE/corpora/starter/train.txt | grep -v DOCSTART | cut -f 1,2 > few.txt
         tagline train starter -o big.tagline
         tagline convert $SOURCE/corpora/starter/train.txt --columns word,_,_,_ -o a.jsonl
         gzip text.txt
         cut -f 1,2 $SOURCE/corpora/starter/dev.txt > dev.txt)");
  const auto result = json(
      "tagline distill big.tagline pos --train few.txt --dev dev.txt "
      "--text a.jsonl text.txt.gz -o m.tagline --json");
  const double before = result["undistilled"]["columns"]["pos"]["dev"];
  EXPECT_GT(result["student"]["columns"]["pos"]["dev"], before + 0.1);
}

TEST_F(Distill, ReadsTheTextInTheEncodingGivenAndSaysHowMuchWasTaught) {
  folder.write("text.txt", "we saw bo1 in K\xF6ln\n\nwe saw dog1\n");
  EXPECT_THAT(refusal(distill("-o m.tagline")), HasSubstr("--encoding"));
  run("for i in 1 2 3 4 5; do printf 'we O\\nsaw O\\nzoë B-PER\\n\\n'; done >> gold.txt");
  run(distill("-o m.tagline --encoding windows-1252 --set data.main.encoding=UTF-8"));
  run(distill("-o same.tagline --encoding windows-1252"));
  const std::string label = "echo 'we saw zoë' | tagline run --to jsonl ";
  EXPECT_EQ(run(label + "same.tagline"), run(label + "m.tagline"));
  EXPECT_THAT(run("tagline inspect m.tagline"), HasSubstr(" 2 of those sentences"));
}

TEST_F(Distill, RefusesBeforeTheTeacherWorks) {
  EXPECT_THAT(refusal(distill("-o m.tagline --cache gold.txt")), HasSubstr("gold.txt"));
  EXPECT_THAT(refusal(distill("-o text.txt")), HasSubstr("text.txt"));
  EXPECT_THAT(refusal(distill("missing.txt -o m.tagline")), HasSubstr("missing.txt"));
  EXPECT_THAT(refusal(distill("gold.txt -o m.tagline")), HasSubstr("are labels of 'ner'"));
  run("tagline train student.yaml --train gold.txt -o t.tagline");
  EXPECT_THAT(refusal("tagline distill t.tagline ner --text text.txt -o t.tagline"),
              HasSubstr("is an input"));
  EXPECT_THAT(refusal("tagline distill t.tagline pos --text text.txt -o m.tagline"),
              HasSubstr("has another tag set"));
  EXPECT_THAT(refusal("tagline distill t.tagline starter --text text.txt -o m.tagline"),
              HasSubstr("the teacher writes ner, but the pipeline learns pos, chunk, ner"));
  EXPECT_EQ(run("ls | grep -c '^m.tagline' || true"), "0\n");
}

}  // namespace
}  // namespace tagline::tests

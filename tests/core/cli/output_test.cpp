// What tagline may replace, which format it writes, and what reaches a terminal.
#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class Outputs : public Program {
 protected:
  void write_experiment() const {
    write_pipeline();
    run("sed -i 's/train: train.txt/&, test: train.txt/' p.yaml");
    folder.write("e.yaml", "tagline: 1\npipeline: p.yaml\nresamples: 100\n");
  }
};

TEST_F(Outputs, AnExperimentReplacesOnlyWhatAnExperimentWrote) {
  write_experiment();
  run("tagline experiment e.yaml -o own; tagline experiment e.yaml -o own");
  for (const std::string name : {"results.md", "results.csv", "results.tex", "curves.csv",
                                 "grid.csv", "timings.csv", "report.html", "lock.yaml"}) {
    run("rm -rf out; mkdir out; echo mine > out/" + name);
    EXPECT_THAT(refusal("tagline experiment e.yaml -o out"), StartsWith("out/" + name));
    EXPECT_EQ(run("ls out; cat out/*"), name + "\nmine\n");
  }
  run("echo 'My notes.' >> own/results.md");
  EXPECT_THAT(refusal("tagline experiment e.yaml -o own"), HasSubstr("would be lost"));
}

TEST_F(Outputs, AModelReplacesOnlyAModel) {
  train_pipeline();
  run("cp train.txt other.conll; touch empty");
  EXPECT_THAT(refusal("tagline train p.yaml -o other.conll"), HasSubstr("not a tagline model"));
  refusal("tagline train p.yaml -o train.txt");
  run("cmp train.txt other.conll; tagline train p.yaml -o m.tagline; tagline train p.yaml -o "
      "empty");
}

TEST_F(Outputs, LabelsReplaceNeitherAModelNorItsData) {
  train_pipeline();
  run("cp m.tagline other; cp train.txt before; echo Ann > in.txt");
  refusal("tagline run m.tagline in.txt -o other");
  refusal("tagline convert in.txt -o other");
  EXPECT_THAT(refusal("tagline run m.tagline in.txt -o train.txt"), HasSubstr("would be lost"));
  run("cmp m.tagline other; cmp train.txt before");
  run("tagline run m.tagline in.txt -o out; tagline run m.tagline in.txt -o out");
}

TEST_F(Outputs, AnEndingGivesItsFormatOrIsRefused) {
  train_pipeline();
  folder.write("in.txt", "Ann saw York.\n");
  for (const std::string command : {"tagline run m.tagline in.txt", "tagline convert in.txt"}) {
    EXPECT_EQ(json(command + " -o o.json; cat o.json")[0]["tokens"][0]["word"], "Ann");
    EXPECT_THAT(run(command + " -o o.CSV; cat o.CSV"), HasSubstr("d1s1,1,Ann"));
    for (const char* name : {"o", "o.txt", "o.out", "o.tsv", "o.pred", "o.x"}) {
      EXPECT_EQ(run(command + " -o " + name + "; cat " + name), run(command)) << name;
    }
    for (const char* name : {"no.xlsx", "no.XLS", "no.parquet", "no.xml", "no.zip --to csv"}) {
      EXPECT_THAT(refusal(command + " -o " + name), HasSubstr("does not write"));
    }
    EXPECT_EQ(run("find . -name 'no.*'"), "");
  }
}

TEST_F(Outputs, NoCellOfCsvIsAFormula) {
  folder.write("in.conll", "=HYPERLINK(A)\t@x\n+cmd\t-y\n");
  EXPECT_THAT(run("tagline convert in.conll --columns word,tag --to csv"),
              HasSubstr(",'=HYPERLINK(A),'@x\nd1s1,2,'+cmd,'-y\n"));
}

class Controls : public Program {
 protected:
  // ESC, BEL, DEL, C1's CSI and a right-to-left override.
  const std::string controls = "\x1b]0;x\a\x7f\u009b\xE2\x80\xAE";  // NOLINT(misc-misleading-*)

  void SetUp() override {
    write_pipeline();
    const std::string token = "a" + controls + "z";
    folder.write("train.txt", contents(folder.path("train.txt")) + token + " T" + token + " B-" +
                                  token + "\nsaw VBD O\n\n");
    folder.write("token", token);
    run("tagline train p.yaml -o m.tagline");
  }

  // All that a command sends to a terminal.
  std::string on_terminal(const std::string& command) const {
    folder.write("command", command);
    return attempt("NO_COLOR=1 script -qc 'bash command' /dev/null").out;
  }

  static void expect_only_text(std::string shown, const std::string& command) {
    const std::string progress = "\r\x1b[K";
    while (shown.find(progress) != shown.npos) shown.erase(shown.find(progress), progress.size());
    for (const char* control : {"\x1b", "\a", "\x7f", "\x9b", "\xE2\x80\xAE"}) {  // NOLINT
      EXPECT_THAT(shown, Not(HasSubstr(control))) << command;
    }
    EXPECT_THAT(shown, HasSubstr("]0;x")) << command;
  }
};

TEST_F(Controls, StayTextInReportsAndMessages) {
  for (const std::string command :
       {"tagline eval m.tagline train.txt", "tagline eval m.tagline train.txt --json",
        "cut -d' ' -f1,3 train.txt | sed 's/$/ O/; s/^ O$//' | tagline score",
        "tagline inspect m.tagline", "tagline inspect m.tagline --explain \"$(cat token)\"",
        "tagline check p.yaml", "tagline run m.tagline \"$(cat token)\"$'\\x9b'",
        "tagline corpus verify \"$(cat token)\"",
        "cp token \"$(cat token)\"; tagline convert a*z --columns word,a --malformed skip"}) {
    expect_only_text(on_terminal(command), command);
    const Outcome piped = attempt(command);
    expect_only_text(piped.out + piped.err, command);
  }
  EXPECT_TRUE(json("tagline eval m.tagline train.txt --json")["pos"]["types"].contains(
      "Ta" + controls + "z"));
}

TEST_F(Controls, StayTextOnATerminalAndExactInAPipe) {
  for (const std::string command : {"tagline run m.tagline", "tagline convert"}) {
    const std::string whole = command + " train.txt --columns word,pos,ner --to ";
    for (const char* format : {"conll", "conllu", "csv", "jsonl", "slash", "inline", "html",
                               "conll -o /dev/tty", "conll -o /dev/stdout"}) {
      expect_only_text(on_terminal(whole + format), whole + format);
    }
    EXPECT_THAT(run(whole + "conll"), HasSubstr("a" + controls + "z\t"));
  }
  EXPECT_THAT(on_terminal("echo 'Ann saw York.' | NO_COLOR= tagline run m.tagline"),
              HasSubstr("\x1b[0m"));
}

}  // namespace
}  // namespace tagline::tests

// Spans inside spans, from files to models and back.
#include "program.hpp"

namespace tagline::tests {
namespace {

class Nested : public Program {
 protected:
  // Writes the folder "in", where each document has a place inside an organisation.
  void write_corpus() const {
    run("mkdir -p in");
    for (const std::string city :
         {"Oslo", "Rome", "Lima", "Kyiv", "Baku", "Doha", "Riga", "Bern"}) {
      folder.write("in/" + city + ".txt", "She left the Bank of " + city + " for " + city + ".\n");
      folder.write("in/" + city + ".ann", "T1\tORG 13 25\tBank of " + city + "\nT2\tLOC 21 25\t" +
                                              city + "\nT3\tLOC 30 34\t" + city + "\n");
    }
  }
  void write_document(const std::string& text, const std::string& annotations) const {
    run("mkdir -p in");
    folder.write("in/a.txt", text);
    folder.write("in/a.ann", annotations);
  }
  std::string inline_of_document() const { return run("tagline convert in --to inline"); }
};

TEST_F(Nested, LearnsAndScoresSpansAtEveryDepth) {
  write_corpus();
  run("tagline train nested --train in -o m.tagline");
  folder.write("new.txt", "She left the Bank of Suva for Apia.");
  EXPECT_EQ(run("tagline run m.tagline new.txt --to inline"),
            "She left the [ORG Bank of [LOC Suva]] for [LOC Apia] .\n");
  EXPECT_THAT(run("tagline run m.tagline new.txt --to conll"),
              HasSubstr("Suva\tI-ORG\tB-LOC\nfor\tO\tO\n"));
  EXPECT_THAT(refusal("tagline run m.tagline new.txt --to conllu"), HasSubstr("overlap"));
  EXPECT_EQ(run("tagline run m.tagline new.txt --to brat -o out && cat out/new.ann"),
            "T1\tORG 13 25\tBank of Suva\nT2\tLOC 21 25\tSuva\nT3\tLOC 30 34\tApia\n");
  for (const std::string flag : {"", " --raw"}) {
    const auto scores = json("tagline eval m.tagline in --json" + flag)["ner"];
    EXPECT_EQ(scores["f1"], 1);
    EXPECT_EQ(scores["depths"]["0"]["gold"], 16);
    EXPECT_EQ(scores["depths"]["1"]["gold"], 8);
  }
}

TEST_F(Nested, AFlatTaggerSaysWhatItLearnsAndIsScoredOnAll) {
  write_corpus();
  EXPECT_THAT(attempt("tagline train ner --train in -o m.tagline").err,
              HasSubstr("not the 8 of 24"));
  const auto scores = json("tagline eval m.tagline in --json")["ner"];
  EXPECT_EQ(scores["gold_spans"], 24);
  EXPECT_EQ(scores["correct_spans"], 16);
  EXPECT_EQ(scores["depths"]["1"],
            nlohmann::json::parse(
                R"({"precision": 0, "recall": 0, "f1": 0, "gold": 8, "predicted": 0})"));
}

TEST_F(Nested, ScoresNothingWhereLabelsAreUnknown) {
  write_corpus();
  run("tagline train nested --train in -o m.tagline");
  folder.write("gold.conll", "Bank B-ORG O\nof I-ORG O\nOslo I-ORG B-LOC\nfor O O\nOslo ? O\n");
  const auto scores =
      json("tagline eval m.tagline gold.conll --columns word,ner,ner --json")["ner"];
  EXPECT_EQ(scores["tokens"], 4);
  EXPECT_EQ(scores["f1"], 1);
}

TEST_F(Nested, ChecksInnerSpansAndReadsItsOwnColumns) {
  write_corpus();
  EXPECT_THAT(run("tagline check nested --train in"), HasSubstr("LOC 16"));
  run("tagline train nested --train in -o m.tagline");
  run("echo 'She left the Bank of Oslo. She left for Oslo.' | tagline run m.tagline -o out.conll");
  EXPECT_EQ(run("tagline convert out.conll --columns word,ner,ner --to inline"),
            "She left the [ORG Bank of [LOC Oslo]] .\nShe left for [LOC Oslo] .\n");
}

TEST_F(Nested, RelabelsInnerSpansToo) {
  write_corpus();
  run("tagline train ner --train in --test in -o m.tagline --set 'data.main.relabel={B-ORG: O, "
      "I-ORG: O, B-LOC: B-CITY}'");
  for (const std::string flag : {"", " --raw"}) {
    const auto scores = json("tagline eval m.tagline --json" + flag)["ner"];
    EXPECT_EQ(scores["gold_spans"], 16);
    EXPECT_EQ(scores["types"]["CITY"]["recall"], 1);
  }
}

TEST_F(Nested, BratGoesThroughJsonlWithNoLoss) {
  const std::string text = "Zoë's ex-boss left. Dr. Who\r\nleft 😀 the north and south wings.\r\n";
  const std::string spans =
      "T1\tJOB 0 13\tZoë's ex-boss\nT2\tPER 0 3\tZoë\nT3\tX 6 23\tex-boss left. Dr.\nT4\tJOB 9 "
      "13\tboss\n"
      "T5\tPER 9 13\tboss\nT6\tY 24 27;29 33\tWho left\nT7\tFAC 40 45;56 61\tnorth wings\n";
  write_document(text, spans);
  const Outcome outcome =
      attempt("tagline convert in -o all.jsonl && tagline convert all.jsonl --to brat -o back");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(run("cat back/a.txt"), text);
  EXPECT_EQ(run("cat back/a.ann"), spans);
  EXPECT_THAT(attempt("tagline convert in --to conll").err,
              ::testing::AllOf(HasSubstr("a.txt:2: the FAC span"), HasSubstr("is discontinuous")));
}

TEST_F(Nested, ReadsBratAsPeopleSaveIt) {
  const std::string expected = "Hi .\n[PER Zoë] left .\n";
  for (const auto& [text, annotations] : std::vector<std::pair<std::string, std::string>>{
           {"Hi.\nZoë left.", "T1\tPER 4 7\tZoë"},
           {"Hi.\r\nZoë left.", "T1\tPER 5 8\tZoë\r\n"},
           {"Hi.\r\nZoë left.", "\xEF\xBB\xBFT1\tPER 4 7\tZoë\n\n"},
           {"Hi.\nZoë left.",
            "T1 PER 4 8 Zoë\n#1\tAnnotatorNotes T1\tsure?\nR1\tIs Arg1:T1 Arg2:T1\n"},
           {"\xEF\xBB\xBFHi.\nZoë left.", "T1\tPER 5 8\tZoë\n"},
           {"\xEF\xBB\xBFHi.\nZoë left.", "T1\tPER 4 7\tZoë\n"}}) {
    write_document(text, annotations);
    EXPECT_EQ(inline_of_document(), expected) << annotations;
  }
  folder.write("in/._a.txt", std::string(3, '\0'));
  folder.write("in/unread.txt", "Bo left.");
  EXPECT_EQ(inline_of_document(), expected);
  EXPECT_THAT(attempt("tagline convert in").err, HasSubstr("unread.txt: has no .ann"));
}

TEST_F(Nested, NamesTheLineOfAFaultyAnnotation) {
  for (const std::string line : {"T2\tLOC 9 13\tRome", "T2\tLOC 9 99\tOslo",
                                 "T2\tLOC nine 13\tOslo", "T2\tX 1 3;5 8\tAnn left", "Oslo"}) {
    write_document("Ann left Oslo.", "T1\tPER 0 3\tAnn\n" + line + "\n");
    EXPECT_THAT(refusal("tagline convert in"), HasSubstr("in/a.ann:2: ")) << line;
    EXPECT_EQ(run("tagline convert in --to inline --malformed skip"), "[PER Ann] left Oslo .\n");
  }
  folder.write("in/lost.ann", "");
  EXPECT_THAT(refusal("tagline convert in"), HasSubstr("lost.ann: has no .txt"));
}

TEST_F(Nested, WritesBratOnlyInsideANewFolder) {
  folder.write("in.jsonl", R"({"id": "../up", "text": "a"})"
                           "\n"
                           R"({"id": "x", "text": "b"})"
                           "\n"
                           R"({"id": "x", "text": "c"})"
                           "\n");
  EXPECT_EQ(run("tagline convert in.jsonl --to brat -o out && cd out && LC_ALL=C ls -A | grep txt"),
            "000001.txt\nx-3.txt\nx.txt\n");
  EXPECT_THAT(refusal("tagline convert in.jsonl --to brat -o out"),
              HasSubstr("not an empty folder"));
  EXPECT_THAT(refusal("tagline convert in.jsonl --to brat"), HasSubstr("--output"));
}

TEST_F(Nested, ReadsColumnsOfOneNameAsOneLayer) {
  folder.write("germeval.tsv",
               "#\thttp://"
               "example.org\t[2009-10-17]\n1\tDer\tO\tO\n2\tFC\tB-ORG\tO\n3\tKöln\tI-ORG\tB-LOC\n");
  const std::string expected = "Der [ORG FC [LOC Köln]]\n";
  EXPECT_EQ(run("tagline convert germeval.tsv --columns _,word,ner,ner --to inline"), expected);
  folder.write("inner-first.tsv", "Der\tO\tO\nFC\tO\tB-ORG\nKöln\tB-LOC\tI-ORG\n");
  EXPECT_EQ(run("tagline convert inner-first.tsv --columns word,ner,ner"),
            "Der\tO\tO\nFC\tB-ORG\tO\nKöln\tI-ORG\tB-LOC\n\n");

  write_corpus();
  run("tagline convert in -o levels.conll && tagline convert in --layers word,ner,ner -o "
      "levels.csv");
  EXPECT_EQ(run("tagline convert levels.csv --to inline"), run("tagline convert in --to inline"));
  EXPECT_EQ(run("tagline convert levels.conll --columns word,ner,ner --to inline | head -1"),
            "She left the [ORG Bank of [LOC Baku]] for [LOC Baku] .\n");
  EXPECT_THAT(refusal("tagline train nested --train levels.conll -o m.tagline"),
              HasSubstr("levels of nested spans"));
  run("tagline train nested --train levels.conll --columns word,ner,ner -o m.tagline");
  EXPECT_EQ(json("tagline eval m.tagline levels.conll --json")["ner"]["correct_spans"], 24);
}

}  // namespace
}  // namespace tagline::tests

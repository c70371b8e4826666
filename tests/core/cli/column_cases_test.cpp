// Files of columns as people save them, through the commands that they type.
#include <cmath>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class ColumnCases : public Program {
 protected:
  std::string converting(const std::string& name, const std::string& bytes,
                         const std::string& flags = "") const {
    folder.write(name, bytes);
    return "tagline convert " + name +
           (flags.find("--to") == std::string::npos ? " --to conll " : " ") + flags;
  }
  std::string converted(const std::string& name, const std::string& bytes,
                        const std::string& flags = "") const {
    return run(converting(name, bytes, flags));
  }
  // The standard error of training a stage on a file of its own.
  Outcome compile(const std::string& stage, const std::string& bytes) const {
    folder.write("list.txt", bytes);
    folder.write("d.txt", "a\nb\n");
    folder.write("p.yaml",
                 "data: {d: {train: d.txt, columns: [word]}}\nstages:\n  s: " + stage + "\n");
    return attempt("tagline train p.yaml -q -o m.tagline");
  }
};

const std::string kaggle =
    "Sentence #,Word,POS,Tag\nSentence: 1,Ann,NNP,B-per\n,\",\",\",\",O\nSentence: 2,Go,VB,O\n";

TEST_F(ColumnCases, KagglesCsvIsReadAndTrainsAsItIs) {
  EXPECT_EQ(converted("k.csv", kaggle), "Ann\tNNP\tB-per\n,\t,\tO\n\nGo\tVB\tO\n\n");
  const std::string labelling =
      " --train k.csv -q -o m.tagline; tagline run m.tagline k.csv --to conll";
  EXPECT_EQ(run("tagline train ner" + labelling), "Ann\tB-per\n,\tO\n\nGo\tO\n\n");
  EXPECT_EQ(json("tagline eval m.tagline k.csv --json")["ner"]["gold_spans"], 1);
  EXPECT_EQ(run("tagline train pos" + labelling), "Ann\tNNP\n,\t,\n\nGo\tVB\n\n");
}

TEST_F(ColumnCases, CsvIsReadAsSpreadsheetsAndPandasSaveIt) {
  for (const char* bytes :
       {"sentence_id,word,ner\n1,Ann,B-PER\n1,\"a,b\",O\n2,Go,O\n",
        "\uFEFFsep=;\r\nsent;Token;NER\r\n1;Ann;B-PER\r\n;;\r\n1;a,b;O\r\n2;Go;O\r\n",
        "word\tlabel\nAnn\tB-PER\na,b\tO\n\t\nGo\tO\n",
        ",Sentence #,Word,Tag\n0,1.0,Ann,B-PER\n1,,\"a,b\",O\n2,2.0,Go,O\n",
        "My corpus,,\n\nSatz,word,ner\nS1,Ann,B-PER\nS1,\"a,b\",O\nS2,Go,O\n",
        "id,token,tag\n1,Ann,B-PER\n2,\"a,b\",O\n1,Go,O\n",
        "\"word\", \"ner\",\"note\"\n\"Ann\", \"B-PER\",\"two\nlines\"\n\"a,b\",O\n,,\nGo,O,\n",
        "tag,word,sentence\nB-PER,Ann,7\nO,\"a,b\",7\ntag,word,sentence\nO,Go,7\n",
        "Wort;Etikett\nAnn;B-PER\na,b;O\n\nGo;O\n", "1,Ann,B-PER\n1,\"a,b\",O\n2,Go,O\n"}) {
    EXPECT_EQ(converted("d.csv", bytes, "--layers word,ner"), "Ann\tB-PER\na,b\tO\n\nGo\tO\n\n")
        << bytes;
  }
}

TEST_F(ColumnCases, ColumnsNameThoseOfCsvInOrderOrChooseAmongTheHeaders) {
  const std::string expected = "Ann\tB-per\n,\tO\n\nGo\tO\n\n";
  for (const std::string names : {"_,word,_,ner", "sentence,word,_,ner", "word,ner"}) {
    EXPECT_EQ(converted("k.csv", kaggle, "--columns " + names), expected) << names;
  }
  EXPECT_EQ(run("tagline convert --from csv --columns word,ner --to conll < k.csv"), expected);
  EXPECT_EQ(converted("d.csv", "B-PER,Ann\nO,left\n", "--columns ner,word"),
            "Ann\tB-PER\nleft\tO\n\n");
}

TEST_F(ColumnCases, NumberedSentencesBetweenTabsAreCsv) {
  folder.write("d.tsv", "sent_id\tword\tner\n1\tAnn\tB-PER\n2\tGo\tO\n");
  EXPECT_THAT(refusal("tagline train ner --train d.tsv -o m.tagline"), HasSubstr("--from csv"));
  EXPECT_EQ(run("tagline convert d.tsv --from csv --to conll"), "Ann\tB-PER\n\nGo\tO\n\n");
}

TEST_F(ColumnCases, AmbiguousCsvIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"word,ner\na,O\n,,O\n", "d.csv:3: expected 2 cells but found 3"},
      {"word,ner\na,O\nb,\n", "d.csv:3: the column 'ner' is empty"},
      {"word,ner\n\",O\nhi,O\n\",O\n", "d.csv:2: a quote opens a cell"},
      {"word,ner\na,O\n\"b,O\n", "d.csv:3: a quote opens a cell"},
      {"a,x,O\nb,y,O\n", "d.csv:1: cannot tell which column is which"},
      {"id,text\n1,Ann left Oslo.\n2,Go home.\n", "d.csv:2: column 2 holds whole texts"},
      {"id,body\n1,Ann left Oslo.\n2,Go home.\n", "d.csv:2: column 2 holds whole texts"},
      {"text,label\n他明天来。,好\n", "d.csv:2: column 1 holds whole texts"},
      {"tokens,ner_tags\n\"['Ann']\",\"['B-PER']\"\n", "d.csv:2: column 1 holds whole texts"}};
  for (const auto& [bytes, message] : cases) {
    EXPECT_THAT(refusal(converting("d.csv", bytes)), HasSubstr(message)) << bytes;
  }
}

TEST_F(ColumnCases, CsvCellsStayTextAndAreReadBackAsTheyWere) {
  const std::vector<std::string> guarded{"=1+1", "+a",    "-",    "@b",  "007", "1e5",
                                         "3/4",  "SEPT2", "TRUE", "'80", "'"};
  nlohmann::json record{{"tokens", guarded}};
  for (const char* token : {"\tx", "\rx", "a\nb", "\"", " ", "a,b;c", "word", "-DOCSTART-"})
    record["tokens"].push_back(token);
  folder.write("in.jsonl", record.dump() + "\n{\"tokens\": [\"next\"]}\n");
  const std::string written = run("tagline convert in.jsonl -o out.csv; cat out.csv");
  EXPECT_THAT(written, StartsWith("\uFEFFsentence_key,token_no,word\nd1s1,1,'=1+1\n"));
  for (const auto& token : guarded) EXPECT_THAT(written, HasSubstr(",'" + token + "\n"));
  EXPECT_THAT(written, HasSubstr("\nd2s1,1,next\n"));
  const auto back = json("tagline convert out.csv --to jsonl | head -1")["tokens"];
  ASSERT_EQ(back.size(), record["tokens"].size());
  for (std::size_t i = 0; i < back.size(); ++i) EXPECT_EQ(back[i]["word"], record["tokens"][i]);
  EXPECT_EQ(converted("d.csv", "word,pos\n'80,CD\n5\",CD\n"), "'80\tCD\n5\"\tCD\n\n");
}

TEST_F(ColumnCases, ConlluPlusIsReadByItsDeclarationAndWrittenBackWhole) {
  const std::string plus =
      "# global.columns = ID FORM UPOS CONLL:NE X:NOTE\n# sent_id = 1\n1-2\tdel\t_\t_\tn\n"
      "1\tde\tADP\t*\t_\n2\tEl\tPROPN\tB-LOC\t_\n\n";
  EXPECT_EQ(converted("d.conllup", plus, "--to conllup"), plus);
  EXPECT_EQ(converted("d.conllup", plus, "--layers word,pos,ner --scheme iob2"),
            "# sent_id = 1\nde\tADP\tO\nEl\tPROPN\tB-LOC\n\n");
  EXPECT_THAT(converted("d.conllup", plus, "--to conllu"),
              HasSubstr("2\tEl\t_\tPROPN\t_\t_\t_\t_\t_\tner=B-LOC|note=_\n"));
  EXPECT_THAT(
      run("tagline train ner --train d.conllup -q -o m.tagline; tagline run m.tagline d.conllup"),
      HasSubstr("1-2\tdel\t_\t_\tn\n1\tde\tADP\tO\t_\n2\tEl\tPROPN\tB-LOC\t_\n"));
  EXPECT_EQ(converted("d.conllup", "# global.columns = FORM NER\n#a\tO\n", "--to conllu"),
            "1\t#a\t_\t_\t_\t_\t_\t_\t_\tner=O\n\n");
  EXPECT_THAT(refusal(converting("d.conllup", "1\ta\tX\n")),
              HasSubstr("d.conllup:1: CoNLL-U Plus must"));
}

TEST_F(ColumnCases, ConlluPlusGivesEachFurtherLayerAColumn) {
  folder.write("d.txt", "Ann NNP B-PER\n");
  EXPECT_EQ(run("tagline convert d.txt --columns word,xpos,ner -o d.conllup; cat d.conllup"),
            "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC TAGLINE:NER\n"
            "# sent_id = 1-1\n# text = Ann\n1\tAnn\t_\t_\tNNP\t_\t_\t_\t_\t_\tB-PER\n\n");
}

TEST_F(ColumnCases, ARowWithMoreCellsThanItsNeighboursIsNeverCutShort) {
  EXPECT_THAT(refusal(converting("d.txt", "Ann -X- _ B-First Name\nLee -X- _ B-First Language\n",
                                 "--columns word,_,_,ner")),
              HasSubstr("d.txt:1: a word follows every label"));
  for (const char* bytes : {"in O\nNew York B-LOC\n", "in O\nAnn B-First Name\nBo B-First Name\n",
                            "in\tO\nNew\tYork\tB-LOC\n", "in IN\nNew York NNP\nit PRP\n"}) {
    EXPECT_THAT(refusal(converting("d.txt", bytes, "--columns word,ner")), HasSubstr("d.txt:2: "))
        << bytes;
  }
  EXPECT_THAT(refusal(converting("d.txt", "New York B-LOC\nis O\n", "--columns word,ner")),
              HasSubstr("d.txt:1: "));
  EXPECT_EQ(converted("d.txt", "Ann\tB-First Name\tchecked\nis\tO\n", "--columns word,ner"),
            "Ann\tB-First Name\nis\tO\n\n");
  folder.write("s.txt", "in O O\nNew York B-LOC B-LOC\n");
  EXPECT_EQ(json("tagline score s.txt --json")["f1"], 1);
  EXPECT_THAT(refusal("echo Ann B-First Name B-First Name >> s.txt; tagline score s.txt"),
              HasSubstr("s.txt:3: "));
}

TEST_F(ColumnCases, FurtherColumnsOfConlluPassThroughOnlyIfEveryRowHasThem) {
  const std::string rest = "\t_\t_\t_\t_\t_\t_\t_\t_";
  const std::string rows = "1\ta" + rest + "\tA0\n2\tb" + rest + "\tV\n\n";
  EXPECT_EQ(converted("d.conllu", rows, "--to conllu"), rows);
  EXPECT_THAT(refusal(converting("d.conllu", "1\tNew\tYork" + rest + "\n2\tb" + rest)),
              HasSubstr("d.conllu:1: expected the 10"));
}

TEST_F(ColumnCases, ATablesHeaderIsNoRecordAndItsQuotesAreRefused) {
  const std::string flags = "--from table --columns word,target";
  EXPECT_EQ(converted("d.tsv", "Word\tTarget\nBo\tボー\n", flags), "Bo\tボー\n\n");
  EXPECT_THAT(refusal(converting("d.tsv", "\"Bo\"\t\"ボー\"\n", flags)),
              HasSubstr("d.tsv:1: every cell is in quotes"));
}

TEST_F(ColumnCases, ATokenMayBeASpace) {
  for (const std::string space : {" ", "\u00A0", "\u3000"}) {
    const std::string rows = "a\tO\n" + space + "\tO\nb\tO\n\n";
    EXPECT_EQ(converted("d.txt", rows, "--columns word,ner"), rows);
    EXPECT_EQ(converted("d.txt", "a O\n" + space + " O\nb O\n", "--columns word,ner"), rows);
    EXPECT_EQ(converted("d.csv", "word,ner\na,O\n" + space + ",O\nb,O\n"), rows);
    EXPECT_EQ(converted("d.txt", space + "\tO\n", "--columns word,ner"), space + "\tO\n\n");
    folder.write("d.txt", rows + "Ann\tB-PER\n");
    run("tagline train ner --train d.txt -q -o m.tagline");
    EXPECT_EQ(json("tagline eval m.tagline d.txt --json")["ner"]["tokens"], 4);
  }
}

TEST_F(ColumnCases, BadBytesSpoilOnlyTheirLineWhenMalformedLinesAreSkipped) {
  const std::string rest = "\t_\t_\t_\t_\t_\t_\t_\t_\n";
  const std::vector<std::pair<std::string, std::string>> files{
      {"conll", "a\ncaf\xE9\nb\n"},
      {"conllu", "1\ta" + rest + "2\t\xFF" + rest + "3\tb" + rest},
      {"csv", "word\n\"\xC3\"\na\nb\n"},
      {"jsonl", "{\"tokens\": [\"a\", \"b\"]}\n{\"tokens\": [\"\xE9\"]}\n"},
      {"slash", "a b\n\xE2\x82"},
      {"lines", "a b\n\xE9\n"},
      {"text", "a b\n\xE9\n"},
      {"table", "a b\n\xE9\n"}};
  for (const auto& [format, bytes] : files) {
    const std::string command = converting("d", bytes, "--columns word --from " + format);
    EXPECT_THAT(refusal(command), HasSubstr("d:2: this is not UTF-8"));
    const Outcome outcome = attempt(command + " --malformed skip");
    EXPECT_EQ(outcome.out, "a\nb\n\n") << format;
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex("d:2: .*skipped 1 malformed line")) << format;
  }
  EXPECT_THAT(
      refusal("echo a O | iconv -t UTF-16 | tagline convert --columns word,ner --malformed skip"),
      HasSubstr("--encoding"));
}

TEST_F(ColumnCases, AWordThatIsCutOffOrBlankIsLeftOutOfVectorsAndClusters) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"{use: word-vectors, file: list.txt}", "4 2\n\xE0\xA4 1 2\n\t 2 1\na 1 0\nb 0 1\n"},
      {"{use: word-clusters, file: list.txt}", "0\ta\t9\n10\tcaf\xC3\t5\n11\t\t\t4\n1\tb\t2\n"}};
  for (const auto& [stage, bytes] : files) {
    const Outcome outcome = compile(stage, bytes);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("list.txt:2: left out 1 word that is not valid UTF-8"));
    EXPECT_THAT(outcome.err, HasSubstr("list.txt:3: left out 1 word that is only white space"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("cut short")));
    EXPECT_THAT(run("tagline inspect m.tagline"), HasSubstr("2 words"));
  }
  EXPECT_THAT(compile(files[0].first, "a 1 0\nni\xF1o 0 1\n").err,
              HasSubstr("list.txt:2: this is not UTF-8"));
}

// With one sentence of each label and one feature, the optimum can be worked out: the eight weights
// (feature, bias, start, end) are each d / 8 in size, so a (1 - p) - b p = l2 d / 4, where d is p's
// log odds.
TEST_F(ColumnCases, FractionalWeightsKeepTheirRatioAndThePenalty) {
  folder.write("p.yaml",
               "inputs: [attributes]\ndata: {d: {train: d.crfsuite}}\nstages: {t: {use: crf, "
               "learn: d.label, features: [attributes], algorithm: lbfgs, l2: 0.1, pairs: all, "
               "quantise: false}}\n");
  for (const auto& [a, b] : {std::pair{3.0, 1.0}, {1.5, 0.25}, {0.03, 0.002}, {0.731, 0.2137}}) {
    folder.write("d.crfsuite", "@weight:" + std::to_string(a) +
                                   "\nA\tx\n\n@weight:" + std::to_string(b) + "\nB\tx\n\n");
    EXPECT_EQ(run("tagline train p.yaml -q -o m.tagline 2>&1"), "");
    const double p =
        json("tagline run m.tagline d.crfsuite --to jsonl")["tokens"][0]["scores"]["t"];
    const double pull = a * (1 - p) - b * p;
    EXPECT_NEAR(0.1 * std::log(p / (1 - p)) / 4, pull, 0.02 * (a + b)) << a;
  }
  std::string uneven = "@weight:1000000\nA\tx\n\n";
  for (int i = 0; i < 100; ++i) uneven += "B\tx\n\n";
  folder.write("d.crfsuite", uneven);
  EXPECT_THAT(refusal("tagline train p.yaml -q -o m.tagline"),
              HasSubstr("d.crfsuite:2: sentences are repeated in proportion"));
}

TEST_F(ColumnCases, PlainLabelsOfTwoWordsAreNotTakenForTwoColumns) {
  const std::string rows = "12 House Number\nElm Street Name\nStreet Street Type\n\n";
  EXPECT_THAT(refusal(converting("a.conll", rows, "--columns word,label")),
              HasSubstr("a.conll:1: a word follows every label"));
  EXPECT_THAT(refusal("tagline train fields --train a.conll -o m.tagline"),
              HasSubstr("the last two may be one label with a space in it"));
  EXPECT_THAT(converted("a.conll", rows, "--columns word,label,_"), HasSubstr("12\tHouse\n"));
  EXPECT_EQ(
      converted("b.conll", "Dogs noun dog\nran verb run\nfar adv far\n", "--columns word,pos"),
      "Dogs\tnoun\nran\tverb\nfar\tadv\n\n");
}

TEST_F(ColumnCases, ATablesFurtherCellIsRefusedUnlessItIsAColumn) {
  const auto checking = [&](const std::string& rows, const std::string& columns) {
    folder.write("t.tsv", rows);
    return "tagline check translit-en-zh --train t.tsv --columns " + columns;
  };
  EXPECT_THAT(refusal(checking("Ann\t安\nDe\tLuca\t德卢卡\n", "word,target")),
              HasSubstr("t.tsv:2: this row has 3 cells"));
  EXPECT_THAT(refusal(checking("De\tLuca\t德卢卡\nAnn\t安\n", "word,target")),
              HasSubstr("t.tsv:1: this row has 3 cells"));
  run(checking("Ann\t安\nLuca\t卢卡\ta note\n", "word,target,_"));
  run(checking("Ann\t安\t\nLuca\t卢卡\ta note\n", "word,target"));
  run(checking("Ann\t安\t3\nLuca\t卢卡\t1\n", "word,target"));
}

TEST_F(ColumnCases, ProdigysYesToOneSpanIsNoGoldForTheRestOfTheText) {
  const auto record = [](const std::string& name, const std::string& view) {
    return R"({"text":")" + name + R"( met Bo","spans":[{"start":0,"end":3,"label":"PER"}],)" +
           R"("answer":"accept","_view_id":")" + view + "\"}\n";
  };
  const Outcome outcome =
      attempt(converting("p.jsonl", record("Ann", "ner") + record("Eva", "ner_manual")));
  EXPECT_EQ(outcome.out.find("Ann"), std::string::npos);
  EXPECT_THAT(outcome.out, HasSubstr("Eva\tB-PER"));
  EXPECT_THAT(outcome.err, HasSubstr("1 from Prodigy's yes-or-no tasks"));
}

TEST_F(ColumnCases, ACrfsuiteWeightCountsAsThatManyCopies) {
  folder.write(
      "p.yaml",
      "inputs: [attributes]\ndata: {d: {train: d.crfsuite}}\n"
      "stages: {t: {use: crf, learn: d.label, features: [attributes], algorithm: lbfgs}}\n");
  const auto learnt = [&](const std::string& weight) {
    folder.write("d.crfsuite", "A\tx\n\nA\tx\n\n@weight:" + weight + "\nB\tx\n\n");
    return run("tagline train p.yaml -q -o m.tagline; tagline run m.tagline d.crfsuite --layers t");
  };
  EXPECT_EQ(learnt("1.5"), "A\n\nA\n\nA\n\n");
  EXPECT_EQ(learnt("2.5"), "B\n\nB\n\nB\n\n");
  EXPECT_EQ(learnt("3"), "B\n\nB\n\nB\n\n");
}

}  // namespace
}  // namespace tagline::tests

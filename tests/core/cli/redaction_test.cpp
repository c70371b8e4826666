// --text-column and --to redacted, which change only a part of their input.
#include <fmt/core.h>

#include <random>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

// The model finds "Maria Okafor", "The Bank", "王小明" and "Oslo", and nothing else.
class Redaction : public Program {
 protected:
  void SetUp() override {
    folder.write("per.txt", "Maria Okafor\n王小明\n");
    folder.write("org.txt", "The Bank\n");
    folder.write("loc.txt", "Oslo\n");
    folder.write("p.yaml", R"(tagline: 1
stages:
  word: {use: icu-tokenizer}
  names: {use: gazetteer, lists: {PER: per.txt, ORG: org.txt, LOC: loc.txt}}
  ner: {use: bilou, from: names.tags}
)");
    run("tagline train p.yaml -o m.tagline");
  }

  std::string labelled(const std::string& bytes, const std::string& flags) const {
    folder.write("in", bytes);
    return run("tagline run m.tagline in " + flags);
  }
  std::string redacted(const std::string& bytes, const std::string& flags = "") const {
    return labelled(bytes, "--to redacted " + flags);
  }
};

TEST_F(Redaction, HidesOtherMentionsThroughoutTheFile) {
  const std::string text =
      "OKAFOR spoke.\n\nMaria Okafor left; Okafor's mail is m.okafor@x.org. Okaforville is not.\n";
  EXPECT_EQ(redacted(text),
            "[PER] spoke.\n\n[PER] left; [PER]'s mail is m.[PER]@x.org. Okaforville is not.\n");
  EXPECT_THAT(redacted(text, "--keep-mentions"), HasSubstr("[PER] left; Okafor's"));
  EXPECT_THAT(redacted(text, "--from lines"), StartsWith("OKAFOR spoke.\n\n[PER] left; [PER]'s"));
}

TEST_F(Redaction, LeavesOrdinaryWords) {
  EXPECT_EQ(redacted("The Bank shut. The man on the bank saw the Bank.\n"),
            "[ORG] shut. The man on [ORG] saw [ORG].\n");
  EXPECT_EQ(redacted("王小明 来了。小明不是。\n"), "[PER] 来了。小明不是。\n");
}

TEST_F(Redaction, HidesANameInItsOtherForms) {
  const auto after = [&](const std::string& name, int length, const std::string& rest) {
    folder.write(
        "g.jsonl",
        nlohmann::json{{"text", name + ". " + rest}, {"spans", {{0, length, "PER"}}}}.dump());
    return nlohmann::json::parse(run("tagline convert g.jsonl --to redacted"))["text"];
  };
  EXPECT_EQ(after("José Müller", 11, "Müllers, MULLER, jmuller2@x.org, #JoseMuller, mullers"),
            "[PER]. [PER], [PER], [PER]@x.org, #[PER], mullers");
  EXPECT_EQ(after("김민수", 3, "김민수는 갔다"), "[PER]. [PER] 갔다");
  EXPECT_EQ(after("محمد", 4, "ومحمد هنا"), "[PER]. [PER] هنا");
  EXPECT_EQ(after("Bill Lee", 8, "A bill is a bill. Dear Bill, hi"),
            "[PER]. A bill is a bill. Dear [PER], hi");
}

TEST_F(Redaction, KeepsEveryOtherByte) {
  const std::vector<std::pair<std::string, std::string>> pieces{
      {" Oslo ", " [LOC] "},
      {"\r\n", ""},
      {"\n", ""},
      {"\r", ""},
      {"\r\r\n", ""},
      {"\t ", ""},
      {"é😀", ""},
      {"\n\xEF\xBB\xBFOslo ", "\n\xEF\xBB\xBF[LOC] "},
      {"\"", ""},
      {"\x1b[0m", ""},
      {"\n \n", ""}};
  std::mt19937 random(1);
  for (const int length : {0, 1, 2, 3, 5, 8, 30, 100, 600'000}) {
    std::string text = length % 2 == 0 ? "" : "\xEF\xBB\xBF";
    std::string expected = text;
    for (int i = 0; i < length; ++i) {
      // The longest is one line, of several pieces.
      const auto& [given, hidden] =
          pieces[length > 1000 ? random() % 2 * 6 : random() % pieces.size()];
      text += given;
      expected += hidden.empty() ? given : hidden;
    }
    for (const char* from : {"--from text", "--from lines"})
      EXPECT_TRUE(redacted(text, from) == expected) << length << from;
  }
}

TEST_F(Redaction, KeepsTheEncoding) {
  EXPECT_EQ(redacted("caf\xE9 in Oslo\r\n", "--encoding windows-1252"), "caf\xE9 in [LOC]\r\n");
}

TEST_F(Redaction, LeavesNoCopyOfANameInARecord) {
  EXPECT_EQ(
      redacted(R"({"id": 1.50, "text": "To Oslo", "ents": [{"text": "\u004fslo"}], "tags": ["x"]})",
               "--from jsonl"),
      R"({"id": 1.50,"text":"To [LOC]","tags": ["x"]})"
      "\n");
  folder.write("tasks.json", R"([{"id": 1, "data": {"text": "To Oslo"}}])");
  EXPECT_EQ(run("tagline run m.tagline tasks.json --to redacted"),
            "{\"text\":\"To [LOC]\",\"id\": 1}\n");
  EXPECT_EQ(redacted(R"({"text":"Maria Okafor","a":["okafor"],"b":{"OKAFOR@x":1},"c":"Mr Okafor"})",
                     "--from jsonl"),
            "{\"text\":\"[PER]\",\"c\":\"Mr [PER]\"}\n");
  EXPECT_EQ(
      redacted(R"({"tokens":["Maria","Okafor","."],"a":["mokafor@x.org"],"s":"Maria Okafor."})",
               "--from jsonl --keep-mentions"),
      "{\"text\":\"[PER] .\",\"s\":\"[PER].\"}\n");
  EXPECT_THAT(refusal("tagline run m.tagline in --to redacted --layers word"),
              HasSubstr("no spans"));
}

using TextColumn = Redaction;

TEST_F(TextColumn, AddsACellAndChangesNoOther) {
  const std::string oslo = R"("[{""text"":""Oslo"",""type"":""LOC"",""start"":9,""end"":13}]")";
  EXPECT_EQ(
      labelled(
          "\xEF\xBB\xBFid;Body;ner\r\n007;\"\"\"Hi\"\"\r\nto Oslo\"; =1+1\r\n\r\n8;no\r\n9;no;x;;",
          "--text-column body"),
      "\xEF\xBB\xBFid;Body;ner;ner_predicted\r\n007;\"\"\"Hi\"\"\r\nto Oslo\"; =1+1;" + oslo +
          "\r\n\r\n8;no;;\"[]\"\r\n9;no;x;\"[]\";;");
  EXPECT_EQ(labelled("body\nHi, you\n", "--text-column body"), "body,ner\n\"Hi, you\",\"[]\"\n");
  EXPECT_EQ(labelled("\"a\nb\",c\n", "--text-column c"), "\"a\nb\",c,ner\n");
  EXPECT_EQ(labelled("sep=|\na|b\n", "--text-column b"), "sep=|\na|b|ner\n");
}

TEST_F(TextColumn, IsRedactedInPlace) {
  EXPECT_EQ(redacted("a\tb\r\nOslo\t\"\"\"Maria Okafor\"\" or\r\nOkafor\"\r\nx\t Oslo \r\n",
                     "--text-column b"),
            "a\tb\r\nOslo\t\"\"\"[PER]\"\" or\r\n[PER]\"\r\nx\t [LOC] \r\n");
  EXPECT_EQ(redacted("a\tb\n1\t\"Hi,\" said Oslo\n", "--text-column b"),
            "a\tb\n1\t\"Hi,\" said [LOC]\n");
}

TEST_F(TextColumn, KeepsItsRowsThroughManyBatches) {
  std::string table = "n,body\n";
  std::string expected = table;
  for (int i = 0; i < 40'000; ++i) {
    table += fmt::format("{},\"in\nOslo\"\n", i);
    expected += fmt::format("{},\"in\n[LOC]\"\n", i);
  }
  EXPECT_TRUE(redacted(table, "--text-column body") == expected);
  EXPECT_EQ(run("tagline run m.tagline in --text-column body | grep -c 'body\\|LOC'"), "40001\n");
}

TEST_F(TextColumn, GivesOtherCellsAsFields) {
  const auto record =
      nlohmann::json::parse(labelled("text,body,n\nx,Oslo,07\n", "--text-column body --to jsonl"));
  EXPECT_EQ(record["text"], "Oslo");
  EXPECT_EQ(record["n"], "07");
  EXPECT_EQ(record["input_text_1"], "x");
}

TEST_F(TextColumn, NamesWhatIsWrong) {
  const auto fault = [&](const std::string& bytes) {
    folder.write("t.csv", bytes);
    return refusal("tagline run m.tagline t.csv --text-column body -o out.csv");
  };
  EXPECT_THAT(fault("id,bodi\n"), HasSubstr("did you mean 'bodi'"));
  EXPECT_THAT(fault("id,body\n1,to Bergen, Oslo\n"), HasSubstr("t.csv:2: expected 2 cells"));
  EXPECT_THAT(fault("id,body\n1,\"to\n2,x\n"), HasSubstr("t.csv:2: a quote"));
  EXPECT_THAT(fault("id\tbody\n1\t\"to\n2\t6\"\n"), HasSubstr("t.csv:2: a quote"));
  EXPECT_THAT(fault(""), HasSubstr("is empty"));
  run("test ! -e out.csv");
}

}  // namespace
}  // namespace tagline::tests

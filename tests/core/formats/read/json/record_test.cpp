#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

const ReadOptions jsonl_ner{Format::jsonl, {"ner"}};

TEST(Jsonl, PassesOtherFieldsThroughAsWritten) {
  EXPECT_EQ(Read(R"({"z": 1.10, "text": "é b", "a": {"k": ["}", 12345678901234567890123]}})",
                 {Format::jsonl})
                .written(Format::jsonl),
            R"({"z": 1.10,"text":"é b","a": {"k": ["}", 12345678901234567890123]},"tokens":[)"
            R"({"word":"é","start":0,"end":1},{"word":"b","start":2,"end":3}],)"
            R"("sentences":[[0,2]],"spans":{}})"
            "\n");
}

TEST(Jsonl, ReadsSpansAsAnnotationToolsExportThem) {
  for (const std::string spans :
       {R"("spans": [{"start": 2, "end": 9, "label": "PER"}])",
        R"("entities": [{"start": 2, "end": 9, "type": "PER"}], "label": "news")",
        R"("entities": [{"start_offset": 2, "end_offset": 9, "label": "PER"}])",
        R"("label": [["2", "9", "PER"]])", R"("label": [[2.0, 9.0, " PER"]])",
        R"("labels": [[1, 10, "PER"]], "spans": [])",
        R"("label": [{"start": 2, "end": 9, "labels": ["PER"]}])",
        R"("spans": {"ner": [{"start": 2, "end": 9, "type": "PER"}]})"}) {
    const std::string bytes =
        "{\"text\": \"x\"}\n"
        R"({"text": "😀 Zoë Lee ran", )" +
        spans + "}\n";
    Read read(bytes, jsonl_ner);
    EXPECT_THAT(read.sentences(), ElementsAre("x/O", "😀/O Zoë/B-PER Lee/I-PER ran/O")) << spans;
    EXPECT_THAT(read.warnings, IsEmpty());
    const Folder folder;
    EXPECT_THAT(core::own_columns(folder.write("a.jsonl", bytes), {Format::jsonl}),
                ElementsAre("word", "ner"));
  }
}

TEST(Jsonl, ReportsSpansThatDoNotFit) {
  Read read(
      "\n"
      R"({"text": "Oslo's big port", "label": [[0,4,"A"], [7,15,"B"], [11,15,"C"]]})",
      jsonl_ner);
  EXPECT_THAT(read.sentences(), ElementsAre("Oslo's/B-A big/B-B port/I-B"));
  EXPECT_THAT(read.warnings,
              ElementsAre(HasSubstr(":2: the A span 'Oslo' cuts the token 'Oslo's'")));
  for (const std::string offsets : {"0, 3", "-1, 1", "2, 1"}) {
    EXPECT_THAT(refusal(R"({"text": "éé", "label": [[)" + offsets + R"(, "A"]]})", jsonl_ner),
                AllOf(HasSubstr("in.txt:1: "), HasSubstr("out of range")));
  }
}

TEST(Jsonl, MixesRawAndTokenizedRecordsInOrder) {
  Read read(R"({"text": "a b"})"
            "\n"
            R"({"tokens": ["c d", "e"], "sentences": [[0,1],[1,2]]})"
            "\n"
            R"({"text": "f!", "tokens": [{"text": "f"}, {"text": "!"}]})"
            "\n"
            R"({"text": "g"})",
            {Format::jsonl});
  EXPECT_THAT(read.sentences(), ElementsAre("a b", "c d", "e", "f !", "g"));
  EXPECT_THAT(read.texts(), ElementsAre("a b", "c d e", "f!", "g"));
}

TEST(Jsonl, ReadsListsOfLabelsBesideTokens) {
  EXPECT_THAT(Read(R"({"tokens": ["a", "b"], "ner": ["O", "B-X"]})", jsonl_ner).sentences(),
              ElementsAre("a/O b/B-X"));
}

TEST(Jsonl, NamesTheLineOfABadRecord) {
  for (const std::string& record :
       Names{"{", "[1]", "{}", R"({"text": 1})", R"({"text": "\ud800"})", R"({"text": "a"} {})",
             R"({"text": "a", "n": 1e999})", R"({"text": "a", "tokens": [null]})",
             R"({"text": "a", "tokens": ["b"]})", R"({"tokens": ["a"], "sentences": [[0, 2]]})",
             R"({"tokens": ["a"], "sentences": 3})", R"({"text": "a", "spans": [[0]]})",
             R"({"text": "a", "spans": {"ner": 1}})",
             R"({"text": "a", "x": )" + repeated("[", 9999)}) {
    EXPECT_THAT(refusal("{\"text\": \"a\"}\n" + record, jsonl_ner), HasSubstr("in.txt:2: "))
        << record.substr(0, 60);
  }
}

TEST(Jsonl, RefusesAColumnThatNoRecordHas) {
  EXPECT_THAT(refusal(R"({"text": "a"})", jsonl_ner), HasSubstr("has 'ner'"));
}

}  // namespace
}  // namespace tagline::tests

#include <fmt/format.h>

#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

const ReadOptions with_spans{Format::jsonl, {"ner"}};

// One PER span; `text` and `own` are written as in JSON.
std::string person(std::string_view text, int start, int end, std::string_view own = "") {
  return fmt::format(R"({{"text":"{}","spans":[{{"start":{},"end":{},"label":"PER"{}}}]}})"
                     "\n",
                     text, start, end, own.empty() ? "" : fmt::format(R"(,"text":"{}")", own));
}

// Each span as "text@first byte".
Names placed(const std::string& bytes, const ReadOptions& options = with_spans) {
  Names all;
  for (const Documents& batch : Read(bytes, options).batches) {
    for (const core::OffsetSpan& span : batch.offset_columns[0].spans) {
      const std::string_view text = batch.text[span.document];
      all.push_back(fmt::format("{}@{}",
                                text.substr(span.bytes.begin, span.bytes.end - span.bytes.begin),
                                span.bytes.begin));
    }
  }
  return all;
}

TEST(JsonOffsets, HoldsASpanToItsTextInEveryUsualWayOfCounting) {
  const std::string_view text = R"(😀😀 é\r\n\r\nAnn met Bo)";
  for (const int start : {8, 10, 15, 6, 13}) {
    for (const auto& [first, last] : {std::pair{0, 3}, {0, 2}, {1, 3}}) {
      EXPECT_THAT(placed(person(text, start + first, start + last, "Ann")), ElementsAre("Ann@15"))
          << start << " " << first << " " << last;
    }
  }
  EXPECT_THAT(placed(person("Zoe\u0308 and Ann", 8, 11, "Ann")), ElementsAre("Ann@10"));
  EXPECT_THAT(placed(person(R"(a\nb\nAnn met)", 6, 9, "Ann")), ElementsAre("Ann@4"));
  EXPECT_THAT(placed(person(R"(Ann\nLee met)", 0, 7, R"(Ann\\nLee)")), ElementsAre("Ann\nLee@0"));
}

TEST(JsonOffsets, RefusesASpanThatIsNotWhereItSays) {
  EXPECT_THAT(refusal(person("Ann met Bo", 4, 7, "Ann"), with_spans),
              AllOf(HasSubstr("in.txt:1: "), HasSubstr("'Ann', but the text there is 'met'")));
  EXPECT_THAT(refusal(R"({"text":"😀😀 Ann met Bo","spans":[)"
                      R"({"start":5,"end":8,"label":"PER","text":"Ann"},)"
                      R"({"start":11,"end":13,"label":"PER","text":"Bo"}]})",
                      with_spans),
              HasSubstr("no usual way of counting"));
}

TEST(JsonOffsets, AsksTheWholeFileWhereTwoWaysFit) {
  for (const std::string_view own : {"Ann", ""}) {
    const std::string doubtful = person("😀😀😀😀 Ann Ann", 9, 12, own);
    EXPECT_THAT(refusal(doubtful, with_spans),
                AllOf(HasSubstr("in.txt:1: "), HasSubstr("UTF-16"), HasSubstr("--offsets")));
    EXPECT_THAT(placed(doubtful + person("😀 Ann met", 3, 6, own)), ElementsAre("Ann@17", "Ann@5"));
    EXPECT_THAT(placed(doubtful + person("😀 Ann met", 2, 5, own)), ElementsAre("Ann@21", "Ann@5"));
    ReadOptions options = with_spans;
    options.offsets = core::OffsetUnit::utf16;
    EXPECT_THAT(placed(doubtful, options), ElementsAre("Ann@17"));
    options.offsets = core::OffsetUnit::code_points;
    EXPECT_THAT(placed(doubtful, options), ElementsAre("Ann@21"));
  }
}

TEST(JsonOffsets, GoesByTheEdgesOfWordsWhereASpanHasNoText) {
  EXPECT_THAT(placed(person("😀😀 Ann met Bo", 5, 8)), ElementsAre("Ann@9"));
  EXPECT_THAT(placed(person("😀😀 Ann met Bo", 3, 6)), ElementsAre("Ann@9"));
  EXPECT_THAT(placed(person(R"(a\r\nb\r\nAnn met)", 4, 7)), ElementsAre("Ann@6"));
  EXPECT_THAT(placed(person("Вот Анна", 7, 15)), ElementsAre("Анна@7"));
  EXPECT_THAT(placed(person("王小明来了", 0, 3)), ElementsAre("王小明@0"));
  EXPECT_THAT(refusal(person("😀见王小明来了", 3, 6), with_spans), HasSubstr("--offsets"));
}

TEST(JsonOffsets, CountsSpansAsTheirTokensAreCounted) {
  EXPECT_THAT(Read(R"({"text":"😀😀 a b","spans":[[5,6,"X"]],"tokens":[)"
                   R"({"text":"😀😀","start":0,"end":4},{"text":"a","start":5,"end":6},)"
                   R"({"text":"b","start":7,"end":8}]})",
                   with_spans)
                  .sentences(),
              ElementsAre("😀😀/O a/B-X b/O"));
  EXPECT_THAT(refusal(R"({"tokens":["Hello","Ann","Lee"],"entities":[[1,3,"PER"]]})", with_spans),
              HasSubstr("seem to count tokens"));
}

}  // namespace
}  // namespace tagline::tests

#include <nlohmann/json.hpp>

#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

TEST(JsonSplitter, ReadsTheSameRecordsInEveryLayoutUnderEitherName) {
  const auto first = nlohmann::json::parse(R"({"text":"Ann \"]},\\","label":[[0,3,"PER"]]})");
  const auto second = nlohmann::json::parse(R"(["Bo left",{"entities":[[0,2,"PER"]]}])");
  for (const auto& [a, b] : {std::pair(first, second), {second, first}}) {
    const auto both = nlohmann::json::array({a, b});
    for (const std::string& bytes :
         {both.dump(), both.dump(2) + "\n", a.dump() + "\n\n" + b.dump(), a.dump(1) + b.dump(1),
          "[" + a.dump() + "]\n[]\n[" + b.dump() + ",]"}) {
      for (const Format format : {Format::json, Format::jsonl}) {
        EXPECT_THAT(Read(bytes, {format, {"ner"}}).sentences(),
                    ::testing::UnorderedElementsAre(R"(Ann/B-PER "]},\/O)", "Bo/B-PER left/O"))
            << bytes;
      }
    }
  }
}

TEST(JsonSplitter, WritesAPrettyRecordOnOneLine) {
  EXPECT_EQ(Read("{\n  \"n\": [\n    1.10,\n    NaN\n  ],\n  \"text\": \"\"\n}", {Format::json})
                .written(Format::jsonl),
            R"({"n": [1.10,NaN],"text":"","tokens":[],"sentences":[],"spans":{}})"
            "\n");
}

TEST(JsonSplitter, HandsOnALongLineInBatches) {
  // This line's last piece begins with U+FEFF, which is text there.
  const std::string tail(65'536 - 10, 'a');
  EXPECT_THAT(Read("[{\"text\":\"" + tail + "\uFEFFb\"}]", {Format::json}).texts(),
              ElementsAre(tail + "\uFEFFb"));
  const Read read("[" + repeated(R"({"text":"é\\ \"😀"},)", 30'000) + "]",
                  {.format = Format::json, .batch_tokens = 1});
  EXPECT_GT(read.batches.size(), 5U);
  EXPECT_EQ(read.texts(), Names(30'000, R"(é\ "😀)"));
}

TEST(JsonSplitter, NamesTheLineAndTheRecord) {
  const std::string start = "[\n{\"text\": \"a\"},\n";
  for (const auto& [rest, message] : std::vector<std::pair<std::string, std::string>>{
           {"{\n\"text\": 'b'\n}]", "in.txt:4: record 2: "},
           {"null]", "in.txt:3: record 2: expected a record"},
           {"{\"text\": \"b\n\"}]", "in.txt:3: record 2: a string is still open"},
           {"{\"text\":\n\"b\"", "in.txt:3: record 2 is still open"},
           {R"({"text": "b"})", "no ']' after record 2"},
           {"}", "in.txt:3: after record 1, '}'"}}) {
    EXPECT_THAT(refusal(start + rest, {Format::json}), HasSubstr(message));
  }
  EXPECT_THAT(refusal(R"({"classes": ["A"], "annotations": [["a", {}]]})", {Format::json}),
              HasSubstr("if 'annotations' holds the records"));
}

TEST(JsonSplitter, SkipsOnlyTheMalformedRecord) {
  const ReadOptions skipping{.format = Format::json, .skip_malformed = true};
  for (const char* bytes :
       {R"([{"text":"a"},3,{"text":x},{"text":"b"}])",
        "{\"text\":\"a\"}\n{\"text\":\"c\n{\"text\":\"b\"}",
        "[{\"text\":\"a\"},{\"text\":\"c\",\n\"k\":\"\xFF\",\n\"n\":1},{\"text\":\"b\"}]"}) {
    EXPECT_THAT(Read(bytes, skipping).texts(), ElementsAre("a", "b")) << bytes;
  }
}

}  // namespace
}  // namespace tagline::tests

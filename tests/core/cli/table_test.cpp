#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using Table = Program;

TEST_F(Table, ARecordIsOneSentenceWithItsValues) {
  folder.write("a.tsv", "राम\tRam\t3\r\n\r\nन्यू यॉर्क\tNew York! Yes\r\n");
  const std::string convert =
      "tagline convert a.tsv --from table --columns target,word,_ --to lines";
  EXPECT_EQ(run(convert), "Ram\tराम\nNew York ! Yes\tन्यू यॉर्क\n");
  folder.write("a.tsv", "राम\tRam\nसीता Sita\n");
  EXPECT_THAT(refusal(convert), HasSubstr("a.tsv:2: expected 2 columns"));
  folder.write("a.tsv", "\tRam\n");
  EXPECT_THAT(refusal(convert), HasSubstr("a.tsv:1: the column 'target' is empty"));
}

TEST_F(Table, EachFilesHeaderIsPassedOver) {
  folder.write("a.tsv", "english\thindi\nRam\tराम\n");
  folder.write("p.yaml",
               "data: {names: {train: [a.tsv, a.tsv], format: table, header: true, columns: [word, "
               "target]}}\nstages: {word: {use: icu-tokenizer}}");
  EXPECT_EQ(json("tagline check p.yaml --json")["data"]["names"]["train"]["sentences"], 2);
}

}  // namespace
}  // namespace tagline::tests

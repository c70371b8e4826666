#include "tokenize.hpp"

namespace tagline::tests {
namespace {

std::string normal(const std::string& words) {
  return load_tokenizer().run({{"word", {words}}}).at("word").at(0);
}

TEST(NormalForm, IsNfc) {
  EXPECT_EQ(normal("cafe\u0301 \u095Bीरकपुर ﬁn"), "caf\u00E9 ज\u093Cीरकपुर ﬁn");
}

TEST(NormalForm, UndoesPennEscapes) {
  EXPECT_EQ(normal(R"(-LRB- -RRB- -LSB- -RSB- -LCB- -RCB- 1\/2 \*\* a-b \ --)"),
            R"(( ) [ ] { } 1/2 ** a-b \ --)");
}

TEST(NormalForm, FoldsQuotes) {
  EXPECT_EQ(normal("`` '' “ ” „ \" ` ‘ ’ n’t"), R"(" " " " " " ' ' ' n't)");
}

TEST(NormalForm, KeepsInvisibleWords) { EXPECT_EQ(normal("\u200B \uFEFF"), "\u200B \uFEFF"); }

TEST(NormalForm, KeepsEveryMarkOfAnEndlessRun) {
  std::string word = "q";
  for (int i = 0; i < 250'000; ++i) word += "\u0301\u0323";
  EXPECT_EQ(normal(word).size(), word.size());
}

}  // namespace
}  // namespace tagline::tests

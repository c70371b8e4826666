#include <gmock/gmock.h>
#include <unicode/regex.h>

#include <random>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Layers matched(const std::string& patterns, const Sequences& text, const std::string& more = "") {
  return StageTester(tests::plugin_path("patterns"), "{patterns: {" + patterns + "}" + more + "}")
      .run({{"word", text}});
}

std::string spans(const std::string& pattern, const std::string& text,
                  const std::string& more = "") {
  return matched("x: '" + pattern + "'", {text}, more)["stage.spans"][0];
}

TEST(Patterns, MatchWholeTokensOfAnyScript) {
  EXPECT_EQ(spans(R"(\d+)", "a1 12 १२ 3rd"), "x[1,2) x[2,3)");
  EXPECT_EQ(spans("cafe\u0301|😀+", "café CAFÉ 😀😀"), "x[0,1) x[2,3)");
  EXPECT_EQ(spans("café", "CAFÉ", ", ignore_case: true"), "x[0,1)");
}

TEST(Patterns, TakeTheLongestRunUpToTheLimit) {
  EXPECT_EQ(spans("a|a b|a b c d", "a b c a b c d"), "x[0,2) x[3,7)");
  EXPECT_EQ(spans("a( a)*", "a a a", ", max_tokens: 2"), "x[0,2) x[2,3)");
}

TEST(Patterns, OverlapEachOtherButStayInTheirSentence) {
  Layers layers = matched(R"(year: '\d{4}', date: 'May \d+ , \d+')", {"May 5 , 2020 May", "5 , 6"});
  EXPECT_EQ(layers["stage"], (Sequences{"B-date I-date I-date L-date,U-year _", "_ _ _"}));
  EXPECT_EQ(layers["stage.tags"][0], "B-date I-date I-date L-date O");
}

// Tries every run, where the stage gives up as soon as ICU says that no longer one can match.
std::string by_exhaustive_search(const std::string& pattern, const Sequences& words) {
  UErrorCode status = U_ZERO_ERROR;
  icu::RegexMatcher matcher(icu::UnicodeString::fromUTF8(pattern), 0, status);
  std::string found;
  for (std::size_t begin = 0; begin < words.size();) {
    std::size_t end = 0;
    icu::UnicodeString run;
    for (std::size_t last = begin; last < words.size(); ++last) {
      run += icu::UnicodeString::fromUTF8((last > begin ? " " : "") + words[last]);
      if (matcher.reset(run).matches(status) != 0) end = last + 1;
    }
    if (end > 0) found += " x[" + std::to_string(begin) + "," + std::to_string(end) + ")";
    begin = std::max(begin + 1, end);
  }
  return found.empty() ? found : found.substr(1);
}

TEST(Patterns, MatchExhaustiveSearch) {
  const Sequences vocabulary{"a", "b", "ab", "B", "ß"};
  const Sequences pieces{
      "a",   "b",       " ",         " ",        "a b",   "ab a",    "(a|b a)",   "[ab]+",    ".*",
      ".+?", " ?",      "\\b",       "\\w{1,2}", "( a)*", "(?=a b)", "(?!a$)",    "(?<=a)",   "\\X",
      "a*+", "(.) \\1", "(?i:b ss)", "\\s",      "[^b]*", "$",       "(?>a b|a)", "(?i:ab b)"};
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string pattern;
    for (auto left = 1 + random() % 4; left > 0; --left)
      pattern += pieces[random() % pieces.size()];
    Sequences words(12);
    std::string text;
    for (std::string& word : words) {
      word = vocabulary[random() % vocabulary.size()];
      text += (text.empty() ? "" : " ") + word;
    }
    EXPECT_EQ(spans(pattern, text), by_exhaustive_search(pattern, words))
        << pattern << ": " << text;
  }
}

TEST(Patterns, SayWhereAnExpressionIsFaulty) {
  EXPECT_THAT([] { spans("ab)", "a"); },
              ThrowsMessage<std::runtime_error>(
                  HasSubstr("pattern 'x' has a fault at character 3: mismatched paren")));
}

TEST(Patterns, StopAtTheTimeLimit) {
  const std::string word(16, 'a');
  EXPECT_THAT([&] { spans("(a+)+b", word, ", time_limit: 1"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("'x' ran out of time on '" + word)));
  EXPECT_EQ(spans("(a+)+b", word), "");
}

TEST(Patterns, GiveEachTryItsOwnTime) {
  std::string text = "x";
  for (int i = 0; i < 200; ++i) text += " aaaaaaaa" + std::to_string(i);
  EXPECT_EQ(spans("(a+)+b", text, ", time_limit: 1"), "");
}

TEST(Patterns, PassOverABlobOfData) {
  EXPECT_EQ(spans(R"(\w+\d*\w+ Ltd)", std::string(100'000, 'a') + " Elm Ltd"), "x[1,3)");
}

}  // namespace
}  // namespace tagline::testing

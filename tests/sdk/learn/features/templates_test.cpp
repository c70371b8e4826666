#include <gmock/gmock.h>

#include <array>
#include <tagline/error.hpp>
#include <tagline/learn/features/templates.hpp>

namespace {

using namespace tagline::learn;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> texts_of(const std::vector<Template>& templates) {
  std::vector<std::string> texts;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): a few short strings
  for (const Template& each : templates) texts.push_back(each.text());
  return texts;
}

TEST(Templates, ExpandToEveryCombination) {
  EXPECT_THAT(texts_of(parse_templates("a[-1..0] | b.c[+1..2]")),
              ElementsAre("a[-1]|b.c[1]", "a[-1]|b.c[2]", "a[0]|b.c[1]", "a[0]|b.c[2]"));
  EXPECT_THAT(texts_of(parse_templates("a[any -4..-1]={to, be,\\,}|b|label[-1]")),
              ElementsAre("label[-1]|a[any -4..-1]={\\,,be,to}|b[0]"));
}

TEST(Templates, SayWhatIsWrong) {
  for (const auto& [text, problem] : std::vector<std::pair<std::string, std::string>>{
           {"", "a layer's name"},
           {"a[1", "expected ']' at its end"},
           {"a[x]", "a whole number"},
           {"a[2..1]", "write 1..2"},
           {"a[99999999999]", "between -100 and 100"},
           {"a[0] b[0]", "expected '|'"},
           {"a={}", "a word"},
           {"label[-2]|a", "label[-1]"},
           {"a[-20..20]|b[-20..20]", "combinations"}}) {
    EXPECT_THAT([text = text] { parse_templates(text); },
                ThrowsMessage<tagline::Error>(HasSubstr(problem)));
  }
}

TEST(Templates, AreReadFromWapitiFiles) {
  const std::array<std::string_view, 2> columns{"word", "pos"};
  EXPECT_THAT(
      texts_of(parse_crfpp("*:W=%x[ 0,0]  # 100% sure\nu:P=%x[-1,1]\nb:%x[ 1,1]", columns)),
      ::testing::ElementsAre("word[0]", "label[-1]|word[0]", "pos[-1]", "label[-1]|pos[1]"));
  EXPECT_THAT([&] { parse_crfpp("*:%m[0,0,\"^.\"]", columns); },
              ::testing::ThrowsMessage<tagline::Error>(::testing::HasSubstr("only %x")));
}

TEST(Templates, AreReadFromCrfppFiles) {
  const std::array<std::string_view, 2> columns{"word", "pos"};
  EXPECT_THAT(
      texts_of(parse_crfpp("# Unigram\r\nU05:%x[-1,0]/%x[0,1]\r\n\nB\nB1:%x[0,1]", columns)),
      ElementsAre("word[-1]|pos[0]", "label[-1]", "label[-1]|pos[0]"));
  EXPECT_THAT([&] { parse_crfpp("\nU:%x[0,2]", columns); },
              ThrowsMessage<tagline::Error>(HasSubstr("line 2")));
}

}  // namespace

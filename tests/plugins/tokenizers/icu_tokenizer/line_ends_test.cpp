#include <algorithm>
#include <sstream>

#include "tokenize.hpp"

namespace tagline::tests {
namespace {

std::string wrapped(const std::string& text, std::size_t width, const std::string& line_end) {
  std::istringstream words(text);
  std::string lines;
  std::size_t column = 0;
  for (std::string word; words >> word; column += word.size()) {
    if (column > 0) {
      const bool fits = column + 1 + word.size() <= width;
      lines += fits ? " " : line_end;
      column = fits ? column + 1 : 0;
    }
    lines += word;
  }
  return lines;
}

TEST(LineEnds, EndTheItemsOfAList) {
  for (const std::string end : {"\n", "\r\n", "\r", "\u2028"}) {
    EXPECT_EQ(tokenize("Lisbon" + end + "Paris" + end + "Berlin" + end), "Lisbon ¶ Paris ¶ Berlin");
  }
  EXPECT_EQ(tokenize("New York\nSan Jose\nRio de Janeiro"), "New York ¶ San Jose ¶ Rio de Janeiro");
  EXPECT_EQ(tokenize("pears\nred apples\nplums"), "pears ¶ red apples ¶ plums");
  EXPECT_EQ(tokenize("दिल्ली\nमुंबई\nपटना", "hi"), "दिल्ली ¶ मुंबई ¶ पटना");
  EXPECT_EQ(tokenize("北京\n上海", "zh"), "北京 ¶ 上海");
  EXPECT_EQ(tokenize("Bring:\n- a coat that is warm enough for\n  the hills\n- boots\n2) a map"),
            "Bring : ¶ - a coat that is warm enough for the hills ¶ - boots ¶ 2 ) a map");
}

TEST(LineEnds, EndHeadingsAndSentencesThatHaveALineEach) {
  EXPECT_EQ(tokenize("Early life\nAnn Holt was born in a small town near\nLisbon in 1950."),
            "Early life ¶ Ann Holt was born in a small town near Lisbon in 1950 .");
  EXPECT_EQ(tokenize("# What the old harbour was like\nShips came daily."),
            "# What the old harbour was like ¶ Ships came daily .");
  EXPECT_EQ(tokenize("She works for Acme Inc.\nPeter does not\nWhy would he, with all his money?"),
            "She works for Acme Inc. ¶ Peter does not ¶ Why would he , with all his money ?");
}

TEST(LineEnds, EndLinesThatOnlyHappenToBeAlikeInLength) {
  for (const std::string text :
       {"I met Ann in Lisbon\nBob lives in Paris\nCarl went to Berlin.\n",
        "the food was great here\nservice was very slow\nwould come back again\n",
        "Jo Li\nMary Ann Jones\nPeter Brown Jr.\nBank of Ely\nNew York City\n"}) {
    EXPECT_EQ(std::ssize(load_tokenizer().cut(text)), std::ranges::count(text, '\n')) << text;
  }
}

TEST(LineEnds, DoNotEndWhatPlainlyGoesOn) {
  for (const auto* text :
       {"He flew to New\nYork today .", "We met\nthe man whom you had seen .",
        "Ask Dr.\nHolt about the old harbour .", "Go to\nParis at once , Ann ."}) {
    EXPECT_THAT(tokenize(text), ::testing::Not(::testing::HasSubstr("¶"))) << text;
  }
}

TEST(LineEnds, OfWrappedProseAreSpaces) {
  for (const auto& [language, text] : std::initializer_list<std::pair<const char*, std::string>>{
           {"en",
            "When Dr. Ann Holt left the U.S. Navy in May, she flew from New York to San Francisco "
            "with J. K. Lee of Acme Inc. and two friends. They stayed a week. Nobody at the Grand "
            "Pacific Hotel knew who they were, or why they had come so far."},
           {"de",
            "Am 3. Mai besuchte Ministerin Anna Weber die Technische Universität Dresden und "
            "sprach mit Studenten über Forschung, Lehre und Geld. Danach fuhr die Gruppe mit dem "
            "Zug nach Berlin, wo am Abend ein Empfang stattfand."}}) {
    const auto tokenizer = load_tokenizer(language);
    for (std::size_t width = 30; width <= 120; ++width) {
      for (const auto* end : {"\n", "\r\n"}) {
        const std::string lines = wrapped(text, width, end);
        EXPECT_EQ(tokenizer.cut(lines), tokenizer.cut(text)) << lines;
      }
    }
  }
}

TEST(LineEnds, OfWrappedProseAreSpacesWithoutCapitalsToo) {
  for (const auto& [language, text] : std::initializer_list<std::pair<const char*, std::string>>{
           {"hi", "कल सुबह हम सब लोग गाड़ी से अपने पुराने\nगाँव गए और वहाँ नदी के किनारे बहुत देर\nबैठे।"},
           {"zh",
            "昨天早上我们大家一起坐火车回到了老家\n附近的小城看望多年没有见面的几位朋友\n和老师"
            "。"}}) {
    EXPECT_EQ(load_tokenizer(language).cut(text).size(), 1U) << language;
  }
}

}  // namespace
}  // namespace tagline::tests

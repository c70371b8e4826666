#include "tokenize.hpp"

namespace tagline::tests {
namespace {

TEST(Sentences, EndAtTheStopsOfAnyScript) {
  EXPECT_EQ(tokenize("सीता आई।मोहन गया।", "und"), "सीता आई । ¶ मोहन गया ।");
  EXPECT_EQ(tokenize("Он ушёл. Она нет! کیا؟ 好。「好。」「好」", "und"),
            "Он ушёл . ¶ Она нет ! ¶ کیا ؟ ¶ 好 。 ¶ 「 好 。 」 ¶ 「 好 」");
  EXPECT_EQ(tokenize("Vino. ¿Por qué? ¡Sí!", "es"), "Vino . ¶ ¿ Por qué ? ¶ ¡ Sí !");
}

TEST(Sentences, EndAtTheStopsOfTheirLanguage) {
  EXPECT_EQ(tokenize("सीता आई|मोहन गया|", "hi"), "सीता आई | ¶ मोहन गया |");
  EXPECT_EQ(tokenize("Τι; Ναι.", "el"), "Τι ; ¶ Ναι .");
  EXPECT_EQ(tokenize("One; Two | Three"), "One ; Two | Three");
}

TEST(Sentences, EndAfterAnAbbreviationOnlyBeforeAnOpener) {
  for (const auto* language : {"en", "und"}) {
    EXPECT_EQ(tokenize("Dr. Holt joined the U.S. team. He didn't stay.", language),
              "Dr. Holt joined the U.S. team . ¶ He did n't stay .");
  }
  EXPECT_EQ(tokenize("The U.S. Army left the U.S. It was late"),
            "The U.S. Army left the U.S. ¶ It was late");
  EXPECT_EQ(tokenize("Ask J. A. Smith or Mr. He"), "Ask J. A. Smith or Mr. He");
}

TEST(Sentences, GoOnAfterAPeriodBeforeASmallLetter) {
  EXPECT_EQ(tokenize("Das sind ungef. zehn. Gut", "de"), "Das sind ungef . zehn . ¶ Gut");
  EXPECT_EQ(tokenize("Wait . . . the end"), "Wait . . . the end");
}

TEST(Sentences, NeedNeitherCapitalsNorSpaces) {
  EXPECT_EQ(tokenize("good food. nice staff"), "good food . ¶ nice staff");
  EXPECT_EQ(tokenize("She left.Then he did"), "She left . ¶ Then he did");
}

TEST(Sentences, KeepWhatClosesThem) {
  EXPECT_EQ(tokenize("\"Go.\" \"Why?\" she asked. (Odd.) Fine! :) Bye"),
            "\" Go . \" ¶ \" Why ? \" she asked . ¶ ( Odd . ) ¶ Fine ! :) ¶ Bye");
  EXPECT_EQ(tokenize("„Geh.“ Er ging.", "de"), "„ Geh . “ ¶ Er ging .");
  EXPECT_EQ(tokenize("« Va ! » Il part.", "fr"), "« Va ! » ¶ Il part .");
}

TEST(Sentences, GoOnToWhoAskedAQuotedQuestion) {
  EXPECT_EQ(tokenize("\"Who?\" Ann Lee asked. \"Stop!\" I said. \"Go!\" He said nothing."),
            "\" Who ? \" Ann Lee asked . ¶ \" Stop ! \" I said . ¶ \" Go ! \" ¶ He said nothing .");
}

TEST(Sentences, AreLinesWhereThereAreNoCapitalsOrStops) {
  EXPECT_EQ(tokenize("i want to fly from boston to denver\nshow me flights from dallas to reno\n"
                     "list all flights from tampa to miami\n"),
            "i want to fly from boston to denver ¶ show me flights from dallas to reno ¶ "
            "list all flights from tampa to miami");
}

TEST(Sentences, GoOnAfterAListNumberOrAnEmoji) {
  EXPECT_EQ(tokenize("1. Mix it. 2. Bake at 180. Eat"), "1 . Mix it . ¶ 2 . Bake at 180 . ¶ Eat");
  EXPECT_EQ(tokenize("I ❤ Paris"), "I ❤ Paris");
}

TEST(Sentences, GoOnOverALineEndButNotABlankLine) {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    EXPECT_EQ(tokenize("We met" + line_end + "  Ann"), "We met Ann");
    EXPECT_EQ(tokenize("A title" + line_end + " " + line_end + "its text"), "A title ¶ its text");
  }
}

TEST(Sentences, BlankTextHasNone) {
  EXPECT_TRUE(load_tokenizer().cut("").empty());
  EXPECT_TRUE(load_tokenizer().cut(" \n\n\u00A0\u3000").empty());
}

}  // namespace
}  // namespace tagline::tests

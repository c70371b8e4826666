#include "cutting.hpp"

namespace tagline::tests {
namespace {

TEST(Sentences, EndAtTheStopsOfAnyScript) {
  EXPECT_EQ(cut("सीता आई।मोहन गया।", "und"), "सीता आई । ¶ मोहन गया ।");
  EXPECT_EQ(cut("Он ушёл. Она нет! کیا؟ 好。「好。」好", "und"),
            "Он ушёл . ¶ Она нет ! ¶ کیا ؟ ¶ 好 。 ¶ 「 好 。 」 ¶ 好");
  EXPECT_EQ(cut("Vino. ¿Por qué? ¡Sí!", "es"), "Vino . ¶ ¿ Por qué ? ¶ ¡ Sí !");
}

TEST(Sentences, EndAtTheStopsOfTheirLanguage) {
  EXPECT_EQ(cut("सीता आई|मोहन गया|", "hi"), "सीता आई | ¶ मोहन गया |");
  EXPECT_EQ(cut("Τι; Ναι.", "el"), "Τι ; ¶ Ναι .");
  EXPECT_EQ(cut("One; Two | Three"), "One ; Two | Three");
}

TEST(Sentences, EndAfterAnAbbreviationOnlyBeforeAnOpener) {
  for (const auto* language : {"en", "und"}) {
    EXPECT_EQ(cut("Dr. Holt joined the U.S. team. He didn't stay.", language),
              "Dr. Holt joined the U.S. team . ¶ He did n't stay .");
  }
  EXPECT_EQ(cut("The U.S. Army left the U.S. It was late"),
            "The U.S. Army left the U.S. ¶ It was late");
  EXPECT_EQ(cut("Ask J. A. Smith or Mr. He"), "Ask J. A. Smith or Mr. He");
}

TEST(Sentences, GoOnAfterAPeriodBeforeASmallLetter) {
  EXPECT_EQ(cut("Das sind ca. zehn. Gut", "de"), "Das sind ca . zehn . ¶ Gut");
  EXPECT_EQ(cut("Wait . . . the end"), "Wait . . . the end");
}

TEST(Sentences, NeedNeitherCapitalsNorSpaces) {
  EXPECT_EQ(cut("good food. nice staff"), "good food . ¶ nice staff");
  EXPECT_EQ(cut("She left.Then he did"), "She left . ¶ Then he did");
}

TEST(Sentences, KeepWhatClosesThem) {
  EXPECT_EQ(cut("\"Go.\" \"Why?\" she asked. (Odd.) Fine! :) Bye"),
            "\" Go . \" ¶ \" Why ? \" she asked . ¶ ( Odd . ) ¶ Fine ! :) ¶ Bye");
  EXPECT_EQ(cut("„Geh.“ Er ging.", "de"), "„ Geh . “ ¶ Er ging .");
  EXPECT_EQ(cut("« Va ! » Il part.", "fr"), "« Va ! » ¶ Il part .");
}

TEST(Sentences, GoOnAfterAListNumberOrAnEmoji) {
  EXPECT_EQ(cut("1. Mix it. 2. Bake at 180. Eat"), "1 . Mix it . ¶ 2 . Bake at 180 . ¶ Eat");
  EXPECT_EQ(cut("I ❤ Paris"), "I ❤ Paris");
}

TEST(Sentences, GoOnOverALineEndButNotABlankLine) {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    EXPECT_EQ(cut("We met" + line_end + "  Ann"), "We met Ann");
    EXPECT_EQ(cut("A title" + line_end + " " + line_end + "its text"), "A title ¶ its text");
  }
}

TEST(Sentences, BlankTextHasNone) {
  EXPECT_TRUE(load_tokenizer().cut("").empty());
  EXPECT_TRUE(load_tokenizer().cut(" \n\n\u00A0\u3000").empty());
}

}  // namespace
}  // namespace tagline::tests

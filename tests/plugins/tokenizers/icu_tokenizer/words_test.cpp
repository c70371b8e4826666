#include "tokenize.hpp"

namespace tagline::tests {
namespace {

TEST(Words, KeepVowelSignsAndLeaveTheDanda) {
  for (const auto* language : {"hi", "und", "en"}) {
    EXPECT_EQ(tokenize("सीता दिल्ली गई।", language), "सीता दिल्ली गई ।");
    EXPECT_EQ(tokenize("क्\u200Dष ज\u093Cीरकपुर ७७,००० ६.३", language),
              "क्\u200Dष ज\u093Cीरकपुर ७७,००० ६.३");
  }
}

TEST(Words, AbbreviationsKeepTheirPeriod) {
  EXPECT_EQ(tokenize("Dr.Holt, MR. Li, J.K.Rowling, e.g. a Ph.D., etc..."),
            "Dr. Holt , MR. Li , J.K. Rowling , e.g. a Ph.D. , etc ...");
  EXPECT_EQ(tokenize("No. 5 said no."), "No. 5 said no .");
  EXPECT_EQ(tokenize("डॉ. के.पी. सिंह आए।", "hi"), "डॉ. के. पी. सिंह आए ।");
  EXPECT_EQ(tokenize("¿Vio Ud. a la Sra. Ruiz en EE.UU.?", "es"),
            "¿ Vio Ud. a la Sra. Ruiz en EE.UU. ?");
}

TEST(Words, CliticsAreSplitOff) {
  EXPECT_EQ(tokenize("I'm sure she’d say we CAN'T, won't and shouldn't've"),
            "I 'm sure she ’d say we CA N'T , wo n't and should n't 've");
  EXPECT_EQ(tokenize("O'Neill's dogs' bowls, Acme Inc.'s"),
            "O'Neill 's dogs ' bowls , Acme Inc. 's");
  EXPECT_EQ(tokenize("Cannot, gonna, dont, cannoli"), "Can not , gon na , do nt , cannoli");
}

TEST(Words, HyphensSplitExceptAfterPrefixes) {
  EXPECT_EQ(tokenize("a well-known e-mail on non-stop 10-year plans--really"),
            "a well - known e-mail on non-stop 10 - year plans -- really");
}

TEST(Words, AddressesAreWhole) {
  for (const auto* language : {"en", "und"}) {
    EXPECT_EQ(tokenize("see https://example.org/a?b=1 or a@example.org at 10:30", language),
              "see https://example.org/a?b=1 or a@example.org at 10:30");
  }
  EXPECT_EQ(tokenize("(http://example.org/a_(b)), <j.o-e+x@mail.example.co.uk>; my-site.in/a-b."),
            "( http://example.org/a_(b) ) , < j.o-e+x@mail.example.co.uk > ; my-site.in/a-b .");
  EXPECT_EQ(tokenize("www.example.org:80/x, my-notes.pdf and/or mailto:a@example.org"),
            "www.example.org:80/x , my-notes.pdf and / or mailto:a@example.org");
  EXPECT_EQ(tokenize("见https://example.org/a。", "zh"), "见 https://example.org/a 。");
}

TEST(Words, TagsAndNamesAreWhole) {
  EXPECT_EQ(tokenize("@ann_b: #NLP2 #दिल्ली is #1 @ AT&T in C++"),
            "@ann_b : #NLP2 #दिल्ली is # 1 @ AT&T in C++");
}

TEST(Words, NumbersTimesAndDatesAreWhole) {
  EXPECT_EQ(tokenize("$1,200.50, 7%, .5, -3.2, 3rd, 1990s, '90s, 1:02:03"),
            "$ 1,200.50 , 7 % , .5 , -3.2 , 3rd , 1990s , '90s , 1:02:03");
  EXPECT_EQ(tokenize("12/31/99 2024-01-31 555-0142 1990-95"),
            "12/31/99 2024-01-31 555-0142 1990 - 95");
  EXPECT_EQ(tokenize("el 3.º piso", "es"), "el 3.º piso");
  EXPECT_EQ(tokenize("5km at 10:30pm or 9a.m. sharp"), "5 km at 10:30 pm or 9 a.m. sharp");
}

TEST(Words, EmojiAndEmoticonsAreWhole) {
  EXPECT_EQ(tokenize("hi👍🏽👩\u200D👩\u200D👧🇮🇳🇪🇸#\uFE0F\u20E3 ok:-) <3 note:Do"),
            "hi 👍🏽 👩\u200D👩\u200D👧 🇮🇳 🇪🇸 #\uFE0F\u20E3 ok :-) <3 note : Do");
}

TEST(Words, QuotesAndBracketsStandAlone) {
  EXPECT_EQ(tokenize("He said \"no\" (twice)."), "He said \" no \" ( twice ) .");
  EXPECT_EQ(tokenize("``no'' -LRB- 'so' ((a))"), "`` no '' -LRB- ' so ' ( ( a ) )");
}

TEST(Words, ScriptsWithoutSpacesUseDictionaries) {
  EXPECT_EQ(tokenize("我们喜欢北京。", "und"), "我们 喜欢 北京 。");
  EXPECT_EQ(tokenize("ฉันรักภาษาไทย", "und"), "ฉัน รัก ภาษา ไทย");
}

TEST(Words, OtherLanguagesFollowIcu) {
  EXPECT_EQ(tokenize("l'homme didn't", "eu"), "l'homme didn't");
  EXPECT_EQ(tokenize("EU:n", "fi"), "EU:n");
  EXPECT_EQ(tokenize("צה\"ל", "he"), "צה\"ל");
}

}  // namespace
}  // namespace tagline::tests

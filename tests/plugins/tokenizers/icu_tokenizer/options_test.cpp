#include "tokenize.hpp"

namespace tagline::tests {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string refusal(const std::string& options, const std::string& language = "en") {
  try {
    load_tokenizer(language, options);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(TokenizerOptions, LocaleOverridesTheLanguage) {
  for (const std::string locale : {"en", "en-GB", "en_US", "EN", "eng", "en_US@ss=standard"}) {
    EXPECT_EQ(tokenize("didn't", "fr", "{locale: '" + locale + "'}"), "did n't") << locale;
  }
  EXPECT_EQ(tokenize("didn't", "en", "{locale: zh-Hant-TW}"), "didn't");
}

TEST(TokenizerOptions, NonsenseLocaleIsRefusedWithItsPlace) {
  for (const std::string locale : {"english", "xx", "no-such-locale", "en US", "12"}) {
    EXPECT_THAT(refusal("{locale: '" + locale + "'}"), AllOf(HasSubstr(":1:"), HasSubstr(locale)));
  }
  EXPECT_THAT(refusal("{}", "klingon"), HasSubstr("language 'klingon'"));
}

TEST(TokenizerOptions, AbbreviationsAreAdded) {
  EXPECT_EQ(tokenize("Напр. Иван и проф. Ли", "ru", "{abbreviations: [напр., проф.]}"),
            "Напр. Иван и проф. Ли");
  EXPECT_EQ(tokenize("Dr. Li, pa\u0301g. Dos", "en", "{abbreviations: [pág.]}"),
            "Dr. Li , pa\u0301g. Dos");
}

TEST(TokenizerOptions, CliticsAreAdded) {
  EXPECT_EQ(tokenize("L’homme qu'il voit, dit-il", "fr", "{clitics: [l', qu', -il]}"),
            "L’ homme qu' il voit , dit -il");
  EXPECT_EQ(tokenize("arma virumque cano", "la", "{clitics: [que]}"), "arma virum que cano");
}

TEST(TokenizerOptions, SpecialCasesAreAddedAndOverride) {
  EXPECT_EQ(tokenize("Kinda cannot Wi-Fi", "en", "{special_cases: [kind a, cannot, Wi-Fi]}"),
            "Kind a cannot Wi-Fi");
}

TEST(TokenizerOptions, HyphensMayStayInTheirWord) {
  EXPECT_EQ(tokenize("a well-known 10-year-old's U.S.-led plan--or - not", "en",
                     "{split_hyphens: false}"),
            "a well-known 10-year-old 's U.S.-led plan -- or - not");
}

TEST(TokenizerOptions, HyphensFollowTheLanguageUnlessSet) {
  EXPECT_EQ(tokenize("из-за", "ru"), "из-за");
  EXPECT_EQ(tokenize("из-за", "ru", "{split_hyphens: true}"), "из - за");
}

TEST(TokenizerOptions, TokensMayBeCharacters) {
  EXPECT_EQ(tokenize("我们来。他\u200B走", "zh", "{tokens: characters}"), "我 们 来 。 ¶ 他 走");
  EXPECT_EQ(tokenize("e\u0301 कि👍🏽", "und", "{tokens: characters}"), "e\u0301 कि 👍🏽");
}

TEST(TokenizerOptions, TokensMayBeWhatWhiteSpaceSeparates) {
  EXPECT_EQ(tokenize("\uFEFF12 Elm St., Ely.\nNV 89301-1234", "en",
                     "{tokens: whitespace, sequences: texts}"),
            "12 Elm St., Ely. NV 89301-1234");
  EXPECT_EQ(tokenize("Go, Ann. She left.Then he did", "en", "{tokens: whitespace}"),
            "Go, Ann. ¶ She left.Then ¶ he did");
}

TEST(TokenizerOptions, SequencesMayBeLinesOrTexts) {
  const std::string text = "Go. Now to\r\nthe end\n\nBye\n";
  EXPECT_EQ(tokenize(text, "en", "{sequences: lines}"), "Go . Now to ¶ the end ¶ Bye");
  EXPECT_EQ(tokenize(text, "en", "{sequences: texts}"), "Go . Now to the end Bye");
}

TEST(TokenizerOptions, TokensMayBeAPatternsMatches) {
  EXPECT_EQ(tokenize("Née à 5-7. Oui", "fr", R"({token_pattern: '\w+|\.'})"), "Née à 5 7 . ¶ Oui");
  EXPECT_EQ(tokenize("é, ab ,", "en", R"({token_pattern: '[a-z]*'})"), "ab");
  EXPECT_EQ(tokenize("ab cd\nef", "en", R"({token_pattern: '^\w', sequences: texts})"), "a e");
  EXPECT_THAT(load_tokenizer("en", "{token_pattern: '[^,]+'}").cut("a b , c, "),
              ::testing::ElementsAre(::testing::ElementsAre("a b", "c")));
}

TEST(TokenizerOptions, APatternMatchesAlikeAllAlongALongLine) {
  std::string text;
  std::string expected;
  for (int i = 0; i < 1500; ++i) {
    text += "é" + std::to_string(i) + (i % 500 == 0 ? std::string(2000 + i * 4, '-') : " ");
    expected += (i > 0 ? " é" : "é") + std::to_string(i);
  }
  EXPECT_EQ(tokenize(text, "en", R"({token_pattern: '\w+'})"), expected);
}

TEST(TokenizerOptions, FaultyPatternsAreRefused) {
  EXPECT_THAT(refusal("{token_pattern: '(a'}"), AllOf(HasSubstr(":1:"), HasSubstr("fault")));
  EXPECT_THAT(refusal("{token_pattern: ''}"), HasSubstr("empty"));
  EXPECT_THAT(refusal("{token_pattern: a, tokens: characters}"), HasSubstr("remove one"));
  EXPECT_THAT([] { tokenize(std::string(60, 'a'), "en", "{token_pattern: '(a+)+b'}"); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("takes too long")));
}

TEST(TokenizerOptions, APatternMayNotBeSlowOnEveryMatch) {
  std::string text;
  for (int i = 0; i < 500; ++i) text += std::string(18, 'a') + " ";
  EXPECT_THAT([&] { tokenize(text, "en", "{token_pattern: '(a+)+b|a+'}"); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("takes too long")));
}

TEST(TokenizerOptions, MalformedEntriesAreRefusedWithTheirPlace) {
  EXPECT_THAT(refusal("abbreviations:\n- ok.\n- approx"),
              AllOf(HasSubstr(":3:"), HasSubstr("period")));
  EXPECT_THAT(refusal("{clitics: ['a b']}"), HasSubstr("'a b'"));
  EXPECT_THAT(refusal("{special_cases: [' ']}"), HasSubstr("special_cases"));
  EXPECT_THAT(refusal("{special_cases: [" + std::string(300, 'a') + "]}"), HasSubstr("200 bytes"));
}

}  // namespace
}  // namespace tagline::tests

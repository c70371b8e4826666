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

TEST(TokenizerOptions, MalformedEntriesAreRefusedWithTheirPlace) {
  EXPECT_THAT(refusal("abbreviations:\n- ok.\n- approx"),
              AllOf(HasSubstr(":3:"), HasSubstr("period")));
  EXPECT_THAT(refusal("{clitics: ['a b']}"), HasSubstr("'a b'"));
  EXPECT_THAT(refusal("{special_cases: [' ']}"), HasSubstr("special_cases"));
  EXPECT_THAT(refusal("{special_cases: [" + std::string(300, 'a') + "]}"), HasSubstr("200 bytes"));
}

}  // namespace
}  // namespace tagline::tests

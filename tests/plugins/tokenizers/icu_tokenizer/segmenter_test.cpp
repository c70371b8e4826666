#include "segmenter.hpp"

#include <gtest/gtest.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <array>
#include <map>
#include <random>
#include <string>

namespace tagline::tokenizer {
namespace {

// One character for each combination of the properties that ICU's word rules read, and all ASCII.
std::vector<std::string> representative_characters() {
  std::map<std::array<int, 4>, UChar32> firsts;
  for (UChar32 code = 1; code < 0x20000; ++code) {
    // ICU 72 alone takes @ for a letter, and a narrow space joins digits; here both end a word.
    if (code == '@' || code == 0x202F || U_IS_SURROGATE(code)) continue;
    firsts.try_emplace({code < 0x80 ? -code : u_getIntPropertyValue(code, UCHAR_SCRIPT),
                        u_getIntPropertyValue(code, UCHAR_WORD_BREAK),
                        u_getIntPropertyValue(code, UCHAR_LINE_BREAK),
                        u_hasBinaryProperty(code, UCHAR_EXTENDED_PICTOGRAPHIC)},
                       code);
  }
  std::vector<std::string> characters;
  for (const auto& [properties, code] : firsts) {
    icu::UnicodeString(code).toUTF8String(characters.emplace_back());
  }
  return characters;
}

// Every word that ICU finds in the whole text must end where the segmenter says.
void expect_agreement(const icu::Locale& locale, const std::string& bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> icu(
      icu::BreakIterator::createWordInstance(locale, status));
  const icu::LocalUTextPointer source(utext_openUTF8(nullptr, bytes.c_str(), -1, &status));
  icu->setText(source.getAlias(), status);
  ASSERT_TRUE(U_SUCCESS(status));

  const Text text(bytes);
  Segmenter segmenter(locale);
  for (int begin = 0, end = icu->next(); end != icu::BreakIterator::DONE;
       begin = end, end = icu->next()) {
    const Character first = text.at(begin);
    if (first.type != Class::letter && !first.is_digit()) continue;
    ASSERT_EQ(segmenter.word_end(text, begin), end)
        << ::testing::PrintToString(bytes.substr(begin, end - begin + 8));
  }
}

TEST(Segmenter, AgreesWithIcuOnEveryKindOfCharacter) {
  std::string text;
  for (const auto& c : representative_characters()) {
    for (const std::string word : {"a", "1", "कि"}) {
      text += word + c + word + " " + word + c + " " + c + word + " " + word + "." + c + " ";
    }
  }
  for (const auto* locale : {"und", "hi", "fi", "ja", "th"}) expect_agreement(locale, text);
}

TEST(Segmenter, AgreesWithIcuOnMixtures) {
  const auto rare = representative_characters();
  const std::vector<std::string> common = {"a", "क", "ि", "1", "_",     ".",
                                           ",", "'", ":", " ", "\u200D"};
  std::mt19937 random(1);
  std::string text;
  for (int i = 0; i < 200'000; ++i) {
    const auto& source = random() % 4 == 0 ? rare : common;
    text += source[random() % source.size()];
  }
  expect_agreement("und", text);
}

}  // namespace
}  // namespace tagline::tokenizer

#include <gmock/gmock.h>
#include <unicode/brkiter.h>
#include <unicode/utext.h>
#include <unicode/uvernum.h>

#include <memory>
#include <random>
#include <tagline/text/graphemes.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::text {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> clusters(const std::string& text) {
  std::vector<std::uint32_t> offsets;
  GraphemeCutter().cut(text, offsets);
  std::vector<std::string> all;
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    all.push_back(text.substr(offsets[i - 1], offsets[i] - offsets[i - 1]));
  }
  return all;
}

TEST(Graphemes, AreTheSameUnderAnyIcu) {
  EXPECT_THAT(clusters("ខ្មែរ"), ElementsAre("ខ្", "មែ", "រ"));
  EXPECT_THAT(clusters("ကမ္ဘ"), ElementsAre("က", "မ္", "ဘ"));
  EXPECT_THAT(clusters("दिल्ली"), ElementsAre("दि", "ल्ली"));
  EXPECT_THAT(clusters("★\u200D★"), ElementsAre("★\u200D★"));
  EXPECT_THAT(clusters(""), ElementsAre());
}

TEST(Categories, AreTheSameUnderAnyIcu) {
  EXPECT_TRUE(Categories("ʕ").has(Category::lowercase));
  EXPECT_TRUE(Categories("\U00010D50").has(Category::symbol));  // a capital since Unicode 16
  EXPECT_EQ(script_of(U'\U00010D50'), "");
}

class GraphemesOfIcu72 : public ::testing::Test {
 protected:
  void SetUp() override {
    if (U_ICU_VERSION_MAJOR_NUM != 72) GTEST_SKIP() << "another ICU is installed";
    breaks_.reset(icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status_));
  }

  bool agree_on(const icu::UnicodeString& points) {
    std::string bytes;
    points.toUTF8String(bytes);
    const icu::LocalUTextPointer text(
        utext_openUTF8(nullptr, bytes.data(), std::ssize(bytes), &status_));
    breaks_->setText(text.getAlias(), status_);
    std::vector<std::uint32_t> expected;
    for (auto at = breaks_->first(); at != UBRK_DONE; at = breaks_->next()) expected.push_back(at);
    std::vector<std::uint32_t> found;
    GraphemeCutter().cut(bytes, found);
    return found == expected;
  }

 private:
  UErrorCode status_ = U_ZERO_ERROR;
  std::unique_ptr<icu::BreakIterator> breaks_;
};

TEST_F(GraphemesOfIcu72, AgreeOnEveryCodePoint) {
  for (UChar32 c = 0; c < 0xE2000; c = c == 0x20000 ? 0xDFFFF : c + 1) {
    // Between them, these neighbours tell each class from every other.
    icu::UnicodeString text(u"a?a?\u0301 क्?क?क ★\u200D?★?★ ?? \u1100?\u1161 ?\u11A8");
    ASSERT_TRUE(agree_on(text.findAndReplace(u"?", icu::UnicodeString(c)))) << std::hex << c;
  }
}

TEST_F(GraphemesOfIcu72, AgreeOnRandomSequences) {
  const std::u32string alphabet =
      U"a\r\n\u0001\u0301\u0941\u093C\u094D\u093F\u0915\u0995\u200D\u200C\u0600★\U0001F1E6"
      U"\u1100\u1161\u11A8\uAC00\uAC01\u1780\u17D2";
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 100'000; ++trial) {
    // Few letters at a time, so that the longer rules come up.
    std::u32string few(2 + trial % 4, 0);
    for (char32_t& c : few) c = alphabet[random() % alphabet.size()];
    icu::UnicodeString text;
    for (int i = 0; i < 12; ++i) text.append(static_cast<UChar32>(few[random() % few.size()]));
    std::string shown;
    ASSERT_TRUE(agree_on(text)) << text.toUTF8String(shown);
  }
}

}  // namespace
}  // namespace tagline::text

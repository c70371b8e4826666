#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

std::string port(const std::string& name, const std::string& words,
                 const std::string& options = "{}", const Settings& settings = {}) {
  const StageTester stage(tests::plugin_path("word-form"), options, settings);
  return stage.run({{"word", {words}}}).at(name.empty() ? "stage" : "stage." + name)[0];
}

TEST(WordForm, HasAStrongDefaultSet) {
  EXPECT_EQ(port("", "B-52s", "{affix_length: 2}"),
            "lower=b-52s,normal=b-00s,shape=X-99x,brief=X-9x,script=Latin,case=title,has-digit,"
            "has-uppercase,has-hyphen,prefix=b,prefix=b-,suffix=s,suffix=0s");
}

TEST(WordForm, FoldsCase) {
  EXPECT_EQ(port("lower", "The STRASSE Straße ΟΔΟΣ οδος दिल्ली"),
            "the strasse strasse οδοσ οδοσ दिल्ली");
}

TEST(WordForm, FoldsTurkishByItsOwnRule) {
  EXPECT_EQ(port("lower", "İzmir ILIK", "{}", {.language = "tr"}), "izmir ılık");
}

TEST(WordForm, NormalisesDigitsAndJoiners) {
  EXPECT_EQ(port("normal", "A4 १९४७ क्\u200Dष co\u00ADop \u200D"), "a0 0000 क्ष coop \u200D");
}

TEST(WordForm, PartsAWordFromThePunctuationAtItsEnds) {
  EXPECT_EQ(port("bare", "(St.), «é-a» ... दिल्ली।"), "St é-a ... दिल्ली");
  EXPECT_EQ(port("tail", "(St.), «é-a» दिल्ली।"), ".), » ।");
}

TEST(WordForm, GivesShapes) {
  const std::string words = "McDonald99 1,000,000 €5 दिल्ली Cafe\u0301 😀😀 \u0301";
  EXPECT_EQ(port("shape", words), "XxXxxxx99 9,999,999 $9 aaa Xxxx ss m");
  EXPECT_EQ(port("brief", words), "XxXx9 9,9,9 $9 a Xx s m");
}

TEST(WordForm, NamesTheScript) {
  EXPECT_EQ(port("script", "(a) Жук दिल्ली 北京 3.14"), "Latin Cyrillic Devanagari Han Common");
}

TEST(WordForm, ClassifiesCase) {
  EXPECT_EQ(port("case", "an U.S. Oslo Jean-Paul McAdam iPod 北京 3.14 ?!"),
            "lower upper title title mixed mixed uncased number other");
}

TEST(WordForm, RaisesFlags) {
  EXPECT_EQ(port("flags", "plain $1 a. + É–"),
            "_ has-digit,has-currency has-punctuation has-symbol has-uppercase,has-hyphen");
}

TEST(WordForm, KeepsGraphemeClustersWhole) {
  EXPECT_EQ(port("prefixes", "दिल्ली"), "prefix=दि,prefix=दिल्ली");
  EXPECT_EQ(port("suffixes", "सीता e\u0301 🇮🇳🇳🇴"),
            "suffix=ता,suffix=सीता suffix=e\u0301 suffix=🇳🇴,suffix=🇮🇳🇳🇴");
  EXPECT_EQ(port("ngrams", "किताबें"), "ngram=किता,ngram=ताबें,ngram=किताबें");
}

TEST(WordForm, CutsAtCodePointsIfAsked) {
  EXPECT_EQ(port("suffixes", "सीता", "{unit: code_point, affix_length: 2}"), "suffix=ा,suffix=ता");
}

TEST(WordForm, GivesNgramsOfTheLengthsAsked) {
  EXPECT_EQ(port("ngrams", "Oslo a", "{ngram_lengths: [3, 4]}"),
            "ngram=osl,ngram=slo,ngram=oslo _");
}

TEST(WordForm, ReadsOnlyTheEndsOfAHugeWord) {
  const std::string word = "Un" + std::string(1'000'000, 'x') + "ed";
  EXPECT_EQ(port("lower", word), "un" + std::string(62, 'x') + "…" + std::string(62, 'x') + "ed");
  EXPECT_LT(port("ngrams", word).size(), 5000);
}

}  // namespace
}  // namespace tagline::testing

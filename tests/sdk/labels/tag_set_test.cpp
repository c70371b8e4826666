#include <gtest/gtest.h>

#include <tagline/labels/tags.hpp>

namespace tagline::labels {
namespace {

using Names = std::vector<std::string_view>;
using Types = std::vector<std::string>;

TEST(TagSet, ReadsSpeltOutPrefixes) {
  const TagSet set(Names{"BEGIN-ORG", "IN-ORG", "LAST-ORG", "OUT", "UNIT-ORG"});
  std::vector<Span> spans;
  decode(std::vector{set[0], set[1], set[2], set[3], set[4]}, spans);
  EXPECT_EQ(spans, (std::vector<Span>{{0, 3, 0}, {4, 5, 0}}));
  EXPECT_EQ(set.types(), Types{"ORG"});
  EXPECT_EQ(set.scheme(), Scheme::bilou);
}

TEST(TagSet, ReadsBareTypesAsIoAndCutsNoLetters) {
  const TagSet set(Names{"PER", "LOC", "BIO-MED", "O"});
  EXPECT_EQ(set.style(), TagSet::Style::bare);
  EXPECT_EQ(set.scheme(), Scheme::io);
  EXPECT_EQ(set.types(), (Types{"PER", "LOC", "BIO-MED"}));
}

TEST(TagSet, TakesPartsOfSpeechForPlain) {
  EXPECT_FALSE(TagSet(Names{"NN", "IN", "-LRB-", "LS", "UH"}).has_spans());
  EXPECT_FALSE(TagSet(Names{"N_NN", "V_VM", "S", "E", "A"}).has_spans());
  EXPECT_FALSE(TagSet(Names{"S", "E", "B", "V", "A"}).has_spans());
  EXPECT_TRUE(TagSet(Names{"B", "M", "E", "S"}).has_spans());
}

TEST(TagSet, TakesLettersThatNameClassesForPlain) {
  for (const Names& names : {Names{"A", "B"}, Names{"L", "M", "H"}, Names{"S", "M", "L"}}) {
    EXPECT_FALSE(TagSet(names).has_spans()) << names[0];
  }
  EXPECT_TRUE(TagSet(Names{"B", "I"}).has_spans());
  EXPECT_TRUE(TagSet(Names{"I", "O"}).has_spans());
}

TEST(TagSet, IsNotOutvotedByBrokenLabels) {
  EXPECT_EQ(TagSet(Names{"B-PER", "-NEL", "B-O", "O"}).types(), Types{"PER"});
}

TEST(TagSet, MarksBrokenLabelsAsStrays) {
  const Names names{"B-NEL", "O", "-NEL", "B-O", "-", "?"};
  const std::vector<std::uint64_t> counts{100, 900, 3, 2, 1, 500};
  for (const TagSet& set : {TagSet(names, counts), TagSet::each_alone(names)}) {
    EXPECT_EQ(set.types(), Types{"NEL"});
    for (std::uint32_t label = 1; label < names.size(); ++label) {
      EXPECT_EQ(set[label], Tag{}) << names[label];
      EXPECT_EQ(set.is_stray(label), label >= 2 && label <= 4) << names[label];
    }
  }
}

TEST(TagSet, SuggestsTheSchemeThatItsLabelsNeed) {
  EXPECT_EQ(TagSet(Names{"I-X", "O"}).scheme(), Scheme::io);
  EXPECT_EQ(TagSet(Names{"B_X", "I_X", "O"}).scheme(), Scheme::iob2);
  EXPECT_EQ(TagSet(Names{"B", "M", "E", "S"}).scheme(), Scheme::iobes);
  EXPECT_EQ(TagSet(Names{"U-X", "O"}).scheme(), Scheme::bilou);
}

TEST(TagSet, ReadsTagsInLowerCase) {
  const Names names{"b-per", "l-per", "o", "u-loc"};
  for (const TagSet& set : {TagSet(names), TagSet::each_alone(names)}) {
    std::vector<Span> spans;
    decode(std::vector{set[0], set[1], set[2], set[3]}, spans);
    EXPECT_EQ(spans, (std::vector<Span>{{0, 2, 0}, {3, 4, 1}}));
    EXPECT_EQ(set.types(), (Types{"per", "loc"}));
    EXPECT_EQ(set.scheme(), Scheme::bilou);
    EXPECT_FALSE(set.is_stray(2));
  }
  EXPECT_EQ(TagSet(Names{"b", "i", "o"}).scheme(), Scheme::iob2);
  const TagSet bare(Names{"last_name", "unit", "o"}, std::vector<std::uint64_t>{5, 5, 90});
  EXPECT_EQ(bare.style(), TagSet::Style::bare);
  EXPECT_EQ(bare.types(), (Types{"last_name", "unit"}));
}

TEST(TagSet, TakesLowerCasePartsOfSpeechAndLettersForWhatTheyAre) {
  EXPECT_FALSE(TagSet(Names{"n", "v", "b", "i", "o", "u"}).has_spans());
  EXPECT_EQ(TagSet(Names{"a", "A", "o", "O"}).types(), (Types{"a", "A", "o"}));
}

}  // namespace
}  // namespace tagline::labels

#include <gtest/gtest.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

StageTester bilou(const std::string& options = "") {
  return StageTester(tests::plugin_path("bilou"), "{from: tags, " + options + "}");
}

Sequences spans_of(const Sequences& tags, const std::string& options = "") {
  return bilou(options).run({{"tags", tags}})["stage"];
}

TEST(Bilou, ReadsEveryScheme) {
  for (const char* tags :
       {"PER PER O LOC", "I-PER I-PER O I-LOC", "B-PER I-PER O B-LOC", "B-PER E-PER O S-LOC",
        "B-PER L-PER O U-LOC", "BEGIN-PER LAST-PER OUT UNIT-LOC"}) {
    EXPECT_EQ(spans_of({tags}), Sequences{"PER[0,2) LOC[3,4)"}) << tags;
  }
}

TEST(Bilou, RepairsIllFormedTags) {
  EXPECT_EQ(spans_of({"B-PER I-LOC O L-PER L-PER B-ORG"}),
            Sequences{"PER[0,1) LOC[1,2) PER[3,4) PER[4,5) ORG[5,6)"});
}

TEST(Bilou, EndsSpansWithTheirSentence) {
  EXPECT_EQ(spans_of({"O B-LOC", "I-LOC O", "O"}), (Sequences{"LOC[1,2)", "LOC[0,1)", ""}));
}

TEST(Bilou, ReadsBrokenLabelsAsOutside) {
  EXPECT_EQ(spans_of({"-NEL B-O B-NEL ?"}), Sequences{"NEL[2,3)"});
}

TEST(Bilou, DropsWhatIsIllFormedInTheStrictScheme) {
  const Sequences tags{"B-PER I-PER O I-LOC U-ORG"};
  EXPECT_EQ(spans_of(tags, "strict: iob2"), Sequences{"PER[0,2)"});
  EXPECT_EQ(spans_of(tags, "strict: bilou"), Sequences{"ORG[4,5)"});
}

TEST(Bilou, KeepsSpansThatTheTaggerIsSureOf) {
  const Layers data{{"tags", {"B-PER L-PER U-LOC U-ORG"}},
                    {"tags.spans:spans", {"PER[0,2):0.75 LOC[2,3):0.25"}}};
  EXPECT_EQ(bilou("threshold: 0.5").run(data)["stage"], Sequences{"PER[0,2)"});
}

}  // namespace
}  // namespace tagline::testing

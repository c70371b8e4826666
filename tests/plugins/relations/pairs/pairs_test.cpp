#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

Layers pairs_of(const std::string& words, const std::string& entities,
                const std::string& options = "arguments: {who: PER, what: ORG}") {
  return StageTester(tests::plugin_path("pairs"), "{from: ner, " + options + "}")
      .run({{"word", {words}}, {"ner:spans", {entities}}});
}

TEST(Pairs, CollapsesEntitiesAndCarriesLayers) {
  const StageTester stage(tests::plugin_path("pairs"),
                          "{from: ner, arguments: {who: PER, what: ORG}, carry: [chunk]}");
  Layers made = stage.run({{"word", {"Ann slept", "Acme Oil hired Bo Li and Cy in New York"}},
                           {"chunk", {"B B", "B I B B I O B B B I"}},
                           {"ner:spans", {"PER[0,1)", "ORG[0,2) PER[3,5) PER[6,7) LOC[8,10)"}}});
  EXPECT_EQ(made["stage"], (Sequences{"arg2 hired arg1 and Cy in New_York",
                                      "arg2 hired Bo_Li and arg1 in New_York"}));
  EXPECT_EQ(made["stage.arguments"], (Sequences{"what[0,1) who[2,3)", "what[0,1) who[4,5)"}));
  EXPECT_EQ(made["stage.chunk"], Sequences(2, "B B B O B B B"));
  EXPECT_THAT(made["view"], ::testing::Each(::testing::StartsWith("1 ")));
}

TEST(Pairs, TakesEntitiesOfOneTypeInBothOrders) {
  EXPECT_EQ(pairs_of("a b", "PER[0,1) PER[1,2)", "arguments: {x: PER, y: PER}")["stage"],
            (Sequences{"arg1 arg2", "arg2 arg1"}));
}

TEST(Pairs, KeepsTheFirstAndLongestOfEntitiesThatOverlap) {
  EXPECT_EQ(pairs_of("a b c d", "ORG[0,1) PER[0,2) ORG[1,3) ORG[3,4)")["stage"],
            Sequences{"arg1 c arg2"});
}

TEST(Pairs, KeepsTheNearestOfTooManyPairs) {
  EXPECT_EQ(pairs_of("a b c d e", "PER[0,1) PER[1,2) ORG[2,3) PER[3,4) PER[4,5)",
                     "arguments: {who: PER, what: ORG}, max_pairs: 2")["stage"],
            (Sequences{"a arg1 arg2 d e", "a b arg2 arg1 e"}));
}

TEST(Pairs, RefusesAnyButTwoRoles) {
  EXPECT_THAT([] { pairs_of("a", "", "arguments: {who: PER}"); },
              ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr("two roles")));
}

TEST(Pairs, RespellsAWordThatIsLikeAnArgument) {
  EXPECT_EQ(pairs_of("arg1 a b", "PER[1,2) ORG[2,3)")["stage"], Sequences{"_arg1 arg1 arg2"});
}

}  // namespace
}  // namespace tagline::testing

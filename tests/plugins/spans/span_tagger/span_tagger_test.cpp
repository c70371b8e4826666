#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

StageTester span_tagger(const std::string& options) {
  return StageTester(tests::plugin_path("span-tagger"), "{features: ['word[0]'], " + options + "}");
}

// No one token tells these spans from the other runs of the same words.
TEST(SpanTagger, LearnsWhatOnlyTheWholeSpanShows) {
  StageTester stage = span_tagger("span_features: ['word(span)']");
  Layers data;
  for (int copy = 0; copy < 20; ++copy) {
    data["word"].emplace_back("a x , b y , a y , b x");
    data["gold"].emplace_back("B-T I-T O B-T I-T O O O O O O");
  }
  stage.train(data);
  EXPECT_EQ(stage.run({{"word", {"b x , a x", "b y , a y"}}})["stage"],
            (Sequences{"T[3,5)", "T[0,2)"}));
}

TEST(SpanTagger, LearnsNothingWhereLabelsAreUnknown) {
  StageTester stage = span_tagger("");
  Layers data{{"word", {"saw Ann", "saw Ann", "saw Ann"}},
              {"gold", {"O B-PER", "O B-PER", "O B-PER"}}};
  for (int copy = 0; copy < 30; ++copy) {
    data["word"].emplace_back("saw Ann");
    data["gold"].emplace_back("O ?");
  }
  stage.train(data);
  EXPECT_EQ(stage.run({{"word", {"saw Ann"}}})["stage"], Sequences{"PER[1,2)"});
}

TEST(SpanTagger, RefusesDataWithNoSpans) {
  EXPECT_THAT([] { span_tagger("").train({{"word", {"a b"}}, {"gold", {"O O"}}}); },
              ::testing::ThrowsMessage<std::exception>(::testing::HasSubstr("types of span")));
}

}  // namespace
}  // namespace tagline::testing

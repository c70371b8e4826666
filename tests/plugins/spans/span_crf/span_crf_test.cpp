#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

using ::testing::HasSubstr;

StageTester span_stage(const std::string& options) {
  return StageTester(tests::plugin_path("span-crf"), "{" + options + "}");
}

// Only the path to arg2 tells the descriptor from the other noun.
StageTester trained_on_paths() {
  StageTester stage = span_stage("span_features: ['word(span..arg2)', 'length(span)']");
  Layers data;
  for (const std::string noun : {"boss", "owner", "head", "chair"}) {
    data["word"].push_back("cook of x and " + noun + " of arg2");
    data["gold"].emplace_back("O O O O B-R O O");
    data["word"].push_back(noun + " of x sued arg2");
    data["gold"].emplace_back("O O O O O");
  }
  stage.train(data);
  return stage;
}

TEST(SpanCrf, FindsASpanOrNoneByItsPath) {
  EXPECT_EQ(
      trained_on_paths().run(
          {{"word", {"a b dean of arg2 c", "dean of y sued arg2", "arg2 of dean", "of"}}})["stage"],
      (Sequences{"R[2,3)", "", "", ""}));
}

TEST(SpanCrf, SharesProbabilityAmongLikeCandidates) {
  StageTester stage = span_stage("features: ['word[0]'], margin: 0, recall_bias: 50");
  stage.train({{"word", {"a b", "b a", "b b"}}, {"gold", {"B-R O", "O B-R", "O O"}}});
  const std::string found = stage.run({{"word", {"a a a a"}}}, true)["stage"][0];
  EXPECT_THAT(found, ::testing::StartsWith("R[0,1):"));
  EXPECT_NEAR(std::stod(found.substr(found.find(':') + 1)), 0.25, 1e-4);
}

TEST(SpanCrf, NamesItsSpanFeatures) {
  EXPECT_GT(trained_on_paths().inspect().numbers["strongest/span/word(span..arg2)=right(of)"], 0);
}

TEST(SpanCrf, RefusesMalformedTemplates) {
  for (const std::string text : {"word", "word(middle)", "(span)", "word(span..)", "word(span)|"}) {
    EXPECT_THAT([&] { span_stage("span_features: ['" + text + "']"); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("not a span feature")))
        << text;
  }
}

TEST(SpanCrf, RefusesGoldOfSeveralTypes) {
  StageTester stage = span_stage("features: ['word[0]']");
  EXPECT_THAT([&] { stage.train({{"word", {"a b c"}}, {"gold", {"B-R O B-S"}}}); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("spans of one type")));
}

TEST(SpanCrf, RefusesATruncatedModel) {
  StageTester stage = trained_on_paths();
  const std::string blob = stage.blob();
  for (std::size_t size = 0; size < blob.size(); size += 7) {
    EXPECT_THROW(stage.load(blob.substr(0, size)), std::runtime_error) << size;
  }
}

}  // namespace
}  // namespace tagline::testing

#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace {

using tagline::testing::StageTester;
using testing::ElementsAre;

TEST(Crf, LearnsSpansInAnotherScheme) {
  StageTester crf(tagline::tests::plugin_path("crf"), "{features: ['word[-1..1]'], scheme: bilou}");
  crf.train({{"word", {"Ann Lee met Bob", "Bob left Oslo", "we met Ann Lee"}},
             {"gold", {"B-PER I-PER O B-PER", "B-PER O B-LOC", "O O B-PER I-PER"}}});
  auto layers = crf.run({{"word", {"Ann Lee left Oslo"}}});
  EXPECT_THAT(layers["stage"], ElementsAre("B-PER L-PER O U-LOC"));
  EXPECT_THAT(layers["stage.spans"], ElementsAre("PER[0,2) LOC[3,4)"));
}

}  // namespace

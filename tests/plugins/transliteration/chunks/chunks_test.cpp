#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline {
namespace {

using ::testing::ElementsAre;

TEST(Chunks, DescribeEachChunkAndItsSurroundings) {
  const testing::StageTester stage(tests::plugin_path("chunks"), "{from: tags, context: 2}");
  auto layers = stage.run({{"word", {"k a r t m a n", "o"}}, {"tags", {"B I L U B I L", "U"}}});
  EXPECT_THAT(layers["stage"], ElementsAre("kar t man", "o"));
  EXPECT_THAT(layers["stage.first"], ElementsAre("k t m", "o"));
  EXPECT_THAT(layers["stage.last"], ElementsAre("r t n", "o"));
  EXPECT_THAT(layers["stage.before"], ElementsAre("^ r,ar t,rt", "^"));
  EXPECT_THAT(layers["stage.after"], ElementsAre("t,tm m,ma $", "$"));
  EXPECT_THAT(layers["stage.ends"], ElementsAre(::testing::StartsWith("^k,n$,^ka,an$ "), "^o,o$"));
}

TEST(Chunks, CoverTheSentenceWhateverTheSpans) {
  const testing::StageTester stage(tests::plugin_path("chunks"), "{from: np, separator: _}");
  auto layers =
      stage.run({{"word", {"the old man saw it"}}, {"np:spans", {"A[1,4) B[0,2) C[0,3)"}}});
  EXPECT_THAT(layers["stage"], ElementsAre("the_old_man saw it"));
}

}  // namespace
}  // namespace tagline

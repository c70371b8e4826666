#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::sparse_crf {
namespace {

using ::testing::ElementsAre;

testing::StageTester trained(const std::string& options) {
  testing::StageTester crf(tests::plugin_path("sparse-crf"),
                           "{features: ['word[-1..1]'], passes: 60, " + options + "}");
  crf.train({{"word", {"c e", "c a", "c a", "e c"}},
             {"kind", {"C V", "C V", "C V", "V C"}},
             {"gold", {"S E", "K A", "K A", "E K"}}});
  return crf;
}

TEST(SparseCrf, ChoosesAmongTheLabelsSeenWithAString) {
  auto layers = trained("candidates: [word]").run({{"word", {"c e", "c a", "z a"}}});
  EXPECT_THAT(layers["stage"], ElementsAre("S E", "K A", "? A"));
  EXPECT_THAT(layers["stage.nbest"], ElementsAre("S E", "K E", "K A", "S A", "? A"));
}

TEST(SparseCrf, BacksOffToLaterLayersAndKeepsTheCommonest) {
  const auto crf = trained("candidates: [word, kind], max_candidates: 1");
  EXPECT_THAT(crf.run({{"word", {"z e"}}, {"kind", {"C V"}}})["stage.nbest"], ElementsAre("K E"));
}

TEST(SparseCrf, SurvivesDamageToAnyByte) {
  auto crf = trained("candidates: [word]");
  const std::string sound = crf.blob();
  int refusals = 0;
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string damaged = sound;
    damaged[at] ^= 0x7F;
    try {
      crf.load(damaged);
      EXPECT_EQ(crf.run({{"word", {"c e", "z a c"}}})["stage"].size(), 2);
    } catch (const std::runtime_error&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace tagline::sparse_crf

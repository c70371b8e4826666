#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

Sequences mapped(const std::string& options) {
  const StageTester stage(tests::plugin_path("map"),
                          "{from: pos, table: {NN: N, NNS: N, N: X}, " + options + "}");
  return stage.run({{"pos", {"DT NN", "NNS N"}}})["stage"];
}

TEST(Map, KeepsOtherLabels) { EXPECT_EQ(mapped(""), (Sequences{"DT N", "N X"})); }

TEST(Map, GivesOtherLabelsTheDefault) {
  EXPECT_EQ(mapped("default: OTHER"), (Sequences{"OTHER N", "N X"}));
}

}  // namespace
}  // namespace tagline::testing

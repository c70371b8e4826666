#include <gmock/gmock.h>

#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::testing {
namespace {

TEST(Link, KeepsTheArgumentsOfEachSpanAndNoOthers) {
  const StageTester stage(tests::plugin_path("link"), "{from: heads, to: roles}");
  EXPECT_EQ(stage.run({{"word", {"a leads b", "a met b"}},
                       {"heads:spans", {"R[1,2)", ""}},
                       {"roles:spans", {"who[0,1) what[2,3)", "who[0,1) what[2,3)"}}})["stage"],
            (Sequences{"R[1,2) who[0,1) what[2,3)", ""}));
}

}  // namespace
}  // namespace tagline::testing

#include <array>
#include <set>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

// Later releases may add keys, and scores may differ in their last digits.
void expect_kept(const nlohmann::json& then, const nlohmann::json& now) {
  const auto leaves = now.flatten();
  const auto old_leaves = then.flatten();
  for (const auto& [place, value] : old_leaves.items()) {
    ASSERT_TRUE(leaves.contains(place)) << place;
    if (value.is_number_float()) {
      EXPECT_NEAR(leaves[place].get<double>(), value.get<double>(), 2e-3) << place;
    } else {
      EXPECT_EQ(leaves[place], value) << place;
    }
  }
  const auto old_spans = then.value("spans", nlohmann::json::object());
  for (const auto& [layer, spans] : old_spans.items()) {
    EXPECT_EQ(now["spans"][layer].size(), spans.size()) << layer;
  }
}

constexpr std::array frozen_models{"1/names", "1/relations", "1/taggers"};

class FrozenModel : public Program, public ::testing::WithParamInterface<const char*> {
 protected:
  static std::string file(const char* ending) {
    return source_path("tests/frozen/") + GetParam() + ending;
  }
  static std::string quoted(const char* ending) { return " '" + file(ending) + "'"; }
};

TEST_P(FrozenModel, LabelsAsItDid) {
  // The input is one document, so the output is one record.
  expect_kept(nlohmann::json::parse(contents(file(".jsonl"))),
              json("tagline run --to jsonl" + quoted(".tagline") + quoted(".conll")));
}

TEST_P(FrozenModel, IsScoredAndInspected) {
  EXPECT_FALSE(json("tagline eval --json" + quoted(".tagline")).empty());
  EXPECT_FALSE(json("tagline inspect --json" + quoted(".tagline"))["stages"].empty());
}

TEST_P(FrozenModel, ItsPipelineStillTrains) {
  run("tagline train -o new.tagline" + quoted(".yaml"));
  EXPECT_NE(run("tagline run new.tagline" + quoted(".conll")), "");
}

INSTANTIATE_TEST_SUITE_P(Released, FrozenModel, ::testing::ValuesIn(frozen_models));

using FrozenFiles = Program;

TEST_F(FrozenFiles, CoverEveryBuiltInPlugin) {
  std::set<std::string> frozen{"name-splitter"};  // not yet in a release
  for (const std::string name : frozen_models) {
    const auto model = json("tagline inspect --json $SOURCE/tests/frozen/" + name + ".tagline");
    for (const auto& stage : model["stages"]) frozen.insert(stage["plugin"].get<std::string>());
  }
  const auto plugins = json("TAGLINE_PLUGIN_PATH= tagline plugin list --json");
  ASSERT_TRUE(plugins.contains("crf"));
  for (const auto& plugin : plugins.items()) EXPECT_THAT(frozen, ::testing::Contains(plugin.key()));
}

// An HMM learns by counting, so its results do not depend on the processor.
TEST_F(FrozenFiles, TheLockRepeatsItsResults) {
  run("tagline experiment $SOURCE/tests/frozen/1/experiment/lock.yaml -o again");
  EXPECT_EQ(contents(folder.path("again/results.csv")),
            contents(source_path("tests/frozen/1/experiment/results.csv")));
}

}  // namespace
}  // namespace tagline::tests

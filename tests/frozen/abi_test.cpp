#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

using FrozenAbi = Program;

// abi_layout.c pins where the members are; this pins their types, the constants and the ids.
TEST_F(FrozenAbi, HasOnlyBeenAddedTo) {
  EXPECT_EQ(run(R"sh(
    tokens() { sed -zE 's@/\*([^*]|\*+[^*/])*\*+/@@g' "$1" | grep -oE '\w+|\S'; }
    tokens $SOURCE/sdk/include/tagline/abi.h > now
    for header in $SOURCE/tests/frozen/*/tagline/abi.h; do
      tokens $header > then
      grep -c tagline_plugin_entry then | sed -n 's/^0$/no entry/p'
      diff --minimal then now | sed -n 's/^< //p'
    done)sh"),
            "");
}

TEST_F(FrozenAbi, ItsPluginTrainsRunsAndIsInspected) {
  folder.write("train.txt", "Oslo LOC\nsleeps V\n");
  folder.write("p.yaml", R"(
data: {main: {train: train.txt, columns: [word, tag]}}
stages:
  word: {use: icu-tokenizer}
  tag: {use: first_word, learn: main.tag}
)");
  const std::string tagline = "TAGLINE_PLUGIN_PATH=$BUILD/frozen tagline ";
  EXPECT_THAT(run(tagline + "train p.yaml -o m 2>&1"), HasSubstr("it learns only one word"));
  EXPECT_EQ(run("echo 'to Oslo' | " + tagline +
                "run m --layers word,tag,tag.spans,tag.copy --set stages.tag.other=no"),
            "to\tno\tO\tno\nOslo\tLOC\tB-LOC\tLOC\n\n");
  EXPECT_EQ(json(tagline + "inspect m --json")["stages"]["tag"]["learnt"]["labels"]["LOC"], 1);
  EXPECT_THAT(
      refusal(tagline + "run m --set stages.tag.other=" + std::string(64, 'x')),
      StartsWith("--set stages.tag.other: stage 'tag' (first_word): this label is too long"));
}

TEST_F(FrozenAbi, ItsPluginKeepsTodaysRules) {
  EXPECT_THAT(run("tagline plugin check $BUILD/frozen/first_word.so"),
              HasSubstr("ok    partial use"));
}

// So that a third party has names which no later release will take.
TEST_F(FrozenAbi, NoBuiltInPluginHasAnUnderscoreInItsName) {
  const auto plugins = json("TAGLINE_PLUGIN_PATH= tagline plugin list --json");
  ASSERT_TRUE(plugins.contains("crf"));
  for (const auto& plugin : plugins.items()) EXPECT_THAT(plugin.key(), Not(HasSubstr("_")));
}

}  // namespace
}  // namespace tagline::tests

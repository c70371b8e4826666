// What the runner says of plugins that it cannot, or must not, use.
#include "tests/core/plugin_tools/commands.hpp"

namespace tagline::tests {
namespace {

class PluginLoading : public PluginCommands {
 protected:
  PluginLoading() {
    folder.write("p.yaml", "stages: {mark: {use: faulty}}");
    folder.write("in.conll", "a\nb\n");
  }

  static std::string with(const std::string& fault) { return " --plugin-path " + faulty(fault); }

  std::string label = "tagline run p.yaml in.conll --layers mark";
};

TEST_F(PluginLoading, RefusesWhatIsNoPlugin) {
  EXPECT_THAT(complaint(label + " --plugin-path p.yaml"),
              HasSubstr("p.yaml: cannot be loaded as a plugin"));
  EXPECT_THAT(complaint(label + with("no_entry")),
              HasSubstr("does not export the symbol tagline_plugin_entry"));
  EXPECT_THAT(complaint(label + with("missing_symbol")),
              HasSubstr("undefined symbol: defined_nowhere"));
  EXPECT_THAT(complaint(label + with("newer_abi")), HasSubstr("it is newer, so upgrade tagline"));
}

TEST_F(PluginLoading, NamesBothPluginsOfOneName) {
  EXPECT_THAT(
      complaint(label + with("sound") + with("twin")),
      HasSubstr("two plugins are named 'faulty': " + faulty("sound") + " and " + faulty("twin")));
}

TEST_F(PluginLoading, BlamesAPluginThatThrowsOrWritesOutOfRange) {
  EXPECT_THAT(complaint(label + with("throws")),
              HasSubstr("stage 'mark' (faulty): the lexicon is empty"));
  EXPECT_THAT(complaint(label + with("symbol_out_of_range")),
              HasSubstr(".so is faulty: its labels layer 'mark' has a symbol out of range"));
}

TEST_F(PluginLoading, SaysThatAModelsPluginIsAbsentOrTooOld) {
  const std::string train = "tagline train p.yaml -o m.tagline";
  const std::string use = "tagline run m.tagline in.conll";
  output(train + with("upgraded"));
  EXPECT_THAT(complaint(use), HasSubstr("the plugin 'faulty' (version 2.0), which is missing"));
  EXPECT_THAT(complaint(use + with("sound")), HasSubstr("is too old to read it"));
  output(train + with("extended"));
  EXPECT_THAT(complaint(use + with("sound")), HasSubstr("too old to know its option 'number'"));
  output(train + with("sound"));
  EXPECT_EQ(output(use + with("upgraded")), "a\tx\nb\tx\n\n");
}

TEST_F(PluginLoading, LooksOnlyWhereTheUserSays) {
  output("cp " + faulty("sound") + " faulty.so");
  EXPECT_THAT(complaint(label), HasSubstr("not installed"));
  EXPECT_THAT(complaint("TAGLINE_PLUGIN_PATH=: " + label), HasSubstr("not installed"));
  for (const std::string& use : {std::string("./faulty.so"), folder.path("faulty")}) {
    EXPECT_THAT(complaint(label + " --set stages.mark.use=" + use), HasSubstr("not installed"));
  }
  EXPECT_EQ(output("TAGLINE_PLUGIN_PATH=$PWD " + label), "x\nx\n\n");
  EXPECT_EQ(output(label + " --plugin-path ."), "x\nx\n\n");
}

}  // namespace
}  // namespace tagline::tests

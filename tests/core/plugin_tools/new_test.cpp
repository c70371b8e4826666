// scripts/test-package builds and runs these projects.
#include "tests/core/plugin_tools/commands.hpp"

namespace tagline::tests {
namespace {

using PluginNew = PluginCommands;

TEST_F(PluginNew, PutsTheNameIntoEachKindOfProject) {
  for (const std::string kind : {"feature", "stage", "model"}) {
    EXPECT_THAT(output("tagline plugin new roman-numeral --kind " + kind + " -o 'my " + kind + "'"),
                HasSubstr("\ncd 'my " + kind + "'\ncmake "));
    EXPECT_THAT(contents(folder.path("my " + kind + "/plugin.cpp")), HasSubstr("RomanNumeral"));
    EXPECT_THAT(contents(folder.path("my " + kind + "/pipeline.yaml")),
                HasSubstr("use: roman-numeral"));
  }
  EXPECT_EQ(run("grep -rE 'my-plugin|MyPlugin|@[a-z]+@' my*").out, "");
}

TEST_F(PluginNew, PutsTheNameIntoAPythonProjectsFileNames) {
  output("tagline plugin new roman-numeral --language python -o mine");
  EXPECT_THAT(contents(folder.path("mine/tagline_roman_numeral.py")),
              HasSubstr("def roman_numeral("));
  EXPECT_EQ(run("grep -rE 'my.plugin|@[a-z]+@' mine").out, "");
}

TEST_F(PluginNew, OverwritesNothing) {
  folder.write("plugin.cpp", "my work");
  EXPECT_THAT(complaint("tagline plugin new mine -o ."), HasSubstr("plugin.cpp: already exists"));
  EXPECT_EQ(contents(folder.path("plugin.cpp")), "my work");
  EXPECT_EQ(run("test -e CMakeLists.txt").status, 1);
}

TEST_F(PluginNew, RefusesNamesThatCouldNotWork) {
  EXPECT_THAT(complaint("tagline plugin new MyFeature -o a", 2), HasSubstr("lower-case"));
  EXPECT_THAT(complaint("tagline plugin new 3d -o a", 2), HasSubstr("begin with a letter"));
  EXPECT_THAT(complaint("tagline plugin new crf -o a"), HasSubstr("already a plugin 'crf'"));
  EXPECT_THAT(complaint("tagline plugin new test -o a"), HasSubstr("CMake keeps the name"));
}

}  // namespace
}  // namespace tagline::tests

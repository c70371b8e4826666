#include <tuple>

#include "tests/core/plugin_tools/commands.hpp"

namespace tagline::tests {
namespace {

using PluginCheck = PluginCommands;

TEST_F(PluginCheck, PassesEveryBuiltInPlugin) {
  const std::string report = output(
      "for library in $BUILD/lib/tagline/*.so; do\n"
      "  case $library in\n"
      "    */pairs.so) set -- --set 'arguments={person: PER, place: LOC}' ;;\n"
      "    */word-vectors.so) echo 'the 1 2' >vectors.txt; set -- --set file=vectors.txt ;;\n"
      "    *) set -- ;;\n"
      "  esac\n"
      "  echo $library >&2; tagline plugin check $library --time-limit 300 \"$@\"\n"
      "done");
  EXPECT_THAT(report, HasSubstr("ok    declaration (crf "));
  EXPECT_THAT(report, HasSubstr("ok    save and load"));
}

TEST_F(PluginCheck, PassesASoundPluginInC) {
  EXPECT_THAT(output("tagline plugin check --json " + faulty("sound")),
              HasSubstr("\"two threads\": {\n    \"passed\": true"));
}

TEST_F(PluginCheck, NamesTheRuleThatEachFaultyPluginBreaks) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {"newer_abi", "declaration", "upgrade tagline"},
      {"crashes_on_opening", "declaration", "it crashed"},
      {"bad_default", "options", "many"},
      {"crashes", "running", "it crashed"},
      {"exits", "running", "it ended the process"},
      {"throws", "running", "the lexicon is empty"},
      {"fails_silently", "running", "without giving a reason"},
      {"symbol_out_of_range", "running", "has a symbol out of range"},
      {"too_few_rows", "running", "were expected"},
      {"fears_empty", "empty batch", "it crashed"},
      {"fears_huge", "huge batch", "it crashed"},
      {"remembers", "same result twice", "the second time"},
      {"sees_batch", "documents alone", "when each document is a batch"},
      {"shares_state", "two threads", "beside another thread"},
      {"trains_unsteadily", "same training twice", "gave other bytes"},
      {"keeps_outside_blob", "save and load", "in another process"},
      {"trusts_blob", "damaged model", "it crashed"}};
  for (const auto& [fault, check, reason] : cases) {
    const Outcome outcome = run("tagline plugin check " + faulty(fault));
    EXPECT_EQ(outcome.status, 1) << fault;
    EXPECT_THAT(outcome.out, HasSubstr("FAIL  " + check)) << fault;
    EXPECT_THAT(outcome.err, HasSubstr(reason)) << fault;
  }
}

TEST_F(PluginCheck, StopsAPluginThatHangs) {
  EXPECT_THAT(complaint("tagline plugin check --time-limit 1 " + faulty("hangs")),
              HasSubstr("did not finish in 1 s"));
}

TEST_F(PluginCheck, TakesRequiredOptionsFromTheCommandLine) {
  const std::string command = "touch list; tagline plugin check " + faulty("needs_file");
  EXPECT_THAT(complaint(command), HasSubstr("needs the option 'file' (Unused); give options with"));
  EXPECT_THAT(output(command + " --set file=list"), HasSubstr("ok    two threads"));
  EXPECT_THAT(complaint(command + " --set fiel=list"), HasSubstr("did you mean 'file'?"));
}

TEST_F(PluginCheck, TakesAPluginsName) {
  EXPECT_THAT(output("tagline plugin check faulty --plugin-path " + faulty("sound")),
              HasSubstr("ok    declaration (faulty "));
  EXPECT_THAT(run("tagline plugin check quotez").err, HasSubstr("did you mean 'quotes'?"));
}

}  // namespace
}  // namespace tagline::tests

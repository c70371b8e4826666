// The man page and bash completion, as the build leaves them for installing.
#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

// Calls `each`, a shell function, with the words of every command that `tagline --help` lists.
std::string for_each_command(const std::string& each) {
  return "each() { " + each + R"sh(; }
    tagline --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\( [a-z]\+\)\?\) .*/\1/p' > commands
    grep -qx 'plugin list' commands
    while read -r command; do each $command; done < commands)sh";
}

using ManPage = Program;

TEST_F(ManPage, IsSetWithNoWarningAndHoldsEveryCommandsFlagsAndExamples) {
  EXPECT_EQ(
      run("groff -man -ww -Tutf8 -rLL=300n -P-cbou $BUILD/share/man/man1/tagline.1 2>&1 > page"),
      "");
  EXPECT_EQ(run(for_each_command(R"sh(
      { echo "tagline $*"; tagline "$@" --help | grep -oE -- '--[a-z-]+|tagline [^[]+$'; } |
        while read -r text; do grep -qF -- "$text" page || echo "lacks $text"; done)sh")),
            "");
}

class BashCompletion : public Program {
 protected:
  // Defines `offers WORD...`, which prints what bash would offer for the last word.
  static constexpr std::string_view preamble = R"sh(
    source $BUILD/share/bash-completion/completions/tagline
    compopt() { echo "<$2>"; }
    offers() {
      COMP_WORDS=(tagline "$@") COMP_CWORD=$#
      _tagline tagline "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
      echo "${COMPREPLY[*]}"
    }
  )sh";

  std::string offers(const std::string& words) const {
    return run(std::string(preamble) + "offers " + words + " | xargs | tr -d '\\n'");
  }
};

TEST_F(BashCompletion, OffersJustTheFlagsThatHelpLists) {
  EXPECT_EQ(run(std::string(preamble) + for_each_command(R"sh(
      diff <(offers "$@" -- | tr ' ' '\n') \
           <(tagline "$@" --help | sed -nE 's/^  (-. \[ )?(--[a-z-]+).*/\2/p'))sh")),
            "");
}

TEST_F(BashCompletion, OffersCommandsChoicesNamesAndPaths) {
  EXPECT_EQ(offers("c"), "check convert corpus");
  EXPECT_EQ(offers("corpus ''"), "list fetch verify");
  EXPECT_EQ(offers("run m --to conl"), "conll conllu conllup");
  EXPECT_EQ(offers("run m --to = js"), "jsonl json");
  EXPECT_EQ(offers("plugin describe hm"), "hmm");
  EXPECT_EQ(offers("corpus fetch wnut"), "wnut17");
  EXPECT_EQ(offers("train ''"), "<default>");
  EXPECT_EQ(offers("experiment e.yaml -o ''"), "<dirnames>");
  EXPECT_EQ(offers("run m --threads ''"), "");
  EXPECT_EQ(offers("nonsense ''"), "");
}

}  // namespace
}  // namespace tagline::tests

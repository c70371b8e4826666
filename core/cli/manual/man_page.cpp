#include <algorithm>

#include "core/cli/flags.hpp"
#include "core/cli/manual/manual.hpp"
#include "core/model/model.hpp"

namespace tagline::cli {
namespace {

// Its blanks are the version, the commands, and the flags that they all have.
constexpr std::string_view man_frame = R"(.TH TAGLINE 1 "" "tagline {}" "User Commands"
.nh
.ad l
.SH NAME
tagline \- train and run sequence-labelling pipelines
.SH SYNOPSIS
.B tagline
.IR COMMAND " [" options ]
.SH DESCRIPTION
.B tagline
trains and runs pipelines such as raw text to parts of speech to named entities.
A YAML file wires the stages, each of which is a plugin.
Results go to standard output; progress and warnings go to standard error.
.SH COMMANDS
{}.SH OPTIONS
Every command takes these.
{}.TP
.BR \-h ", " \-\-help
Show the command's options and examples.
.PP
In place of a command,
.B \-\-version
prints the version,
.B \-\-man\-page
this page, and
.B \-\-bash\-completion
a script for bash to source.
.SH ENVIRONMENT
.TP
.B TAGLINE_CORPORA
The folder of catalogue corpora; by default tagline/corpora in the XDG cache.
.TP
.B TAGLINE_CATALOG
A further catalogue of corpora.
.TP
.B TAGLINE_PLUGIN_PATH
Further plugin folders, with colons between.
.TP
.B NO_COLOR
Turns off colour in inline output.
.SH EXIT STATUS
0 when done, 1 for bad input or a failed run, and 2 for bad usage.
.SH FILES
These are below the folder that tagline is installed in, such as /usr.
.TP
.I share/doc/tagline
The manual; begin with tutorials/first-pipeline.md.
.TP
.I share/tagline/pipelines
Ready pipelines.
.TP
.I lib/tagline
The built-in plugins.
)";

// Left alone, roff would set hyphens and quotes as characters that a shell does not understand.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    escaped += c == '-' ? "\\-" : c == '\'' ? "\\(aq" : c == '\\' ? "\\e" : std::string(1, c);
  }
  return escaped;
}

std::string man_entry(const Flag& flag) {
  const std::string letter = flag.letter != 0 ? fmt::format("-{}, ", flag.letter) : "";
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(letter + "--" + flag.name),
                     roff(flag.value), roff(help(flag)));
}

std::string man_section(const Command& command, const Flags& common) {
  std::string text =
      fmt::format(".SS \"tagline {}\"\n{}.\n", roff(usage(command)), roff(command.summary));
  for (const Flag& flag : command.flags) {
    if (std::ranges::count(common, flag.name, &Flag::name) == 0) text += man_entry(flag);
  }
  for (const auto& example : command.examples) text += fmt::format(".IP $ 2\n{}\n", roff(example));
  return text;
}

}  // namespace

std::string man_page(const std::vector<Command>& commands) {
  const Flags common = with_common_flags({});
  std::string sections;
  for (const Command& command : commands) sections += man_section(command, common);
  std::string options;
  for (const Flag& flag : common) options += man_entry(flag);
  return fmt::format(man_frame, core::tagline_version(), sections, options);
}

}  // namespace tagline::cli

#include <map>

#include "core/cli/manual/manual.hpp"

namespace tagline::cli {
namespace {

// It needs nothing of the bash-completion package. `_tagline_offer` is generated.
constexpr std::string_view completion_driver = R"sh(
_tagline() {
  local current=$2 previous=$3 command=${COMP_WORDS[1]} words='' paths='' lister=''
  # Bash splits --to=jsonl into three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=''
  ((COMP_CWORD > 1)) || command=''
  { ((COMP_CWORD > 2)) && _tagline_offer "$command ${COMP_WORDS[2]}"; } || _tagline_offer "$command"
  [[ $lister ]] && words=$("${1/#\~/$HOME}" $lister 2>/dev/null | grep -o '^[^ ]\+')
  [[ $paths ]] && compopt -o "$paths"
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -F _tagline tagline
)sh";

// The assignment that makes the driver offer a flag's values.
std::string offer_values(const Flag& flag) {
  if (flag.value == "DIR") return "paths=dirnames";
  if (flag.value == "FILE" || flag.value == "PATH" || flag.value == "MODEL") return "paths=default";
  return fmt::format("words='{}'", core::join(flag.choices, " "));
}

std::string offer_operands(const Command& command) {
  if (!command.lister.empty()) return fmt::format("lister='{}'", command.lister);
  return command.operands.empty() || command.operands[0] == "NAME" ? "words=''" : "paths=default";
}

std::string completion_case(const Command& command) {
  std::string text = fmt::format("    '{}')\n      case \"$previous $current\" in\n", command.name);
  std::string flags;
  for (const Flag& flag : command.flags) {
    flags += fmt::format("--{} ", flag.name);
    if (flag.value.empty()) continue;
    const std::string letter = flag.letter != 0 ? fmt::format(" | '-{} '*", flag.letter) : "";
    text += fmt::format("        '--{} '*{}) {} ;;\n", flag.name, letter, offer_values(flag));
  }
  return text +
         fmt::format("        *' -'*) words='{}--help' ;;\n        *) {} ;;\n      esac ;;\n",
                     flags, offer_operands(command));
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::string cases;
  std::map<std::string, Names> next_words{{"", {"--help", "--version"}}};
  for (const Command& command : commands) {
    cases += completion_case(command);
    const Names name = core::split(command.name, ' ');
    if (!core::contains(next_words[""], name[0])) next_words[""].push_back(name[0]);
    if (name.size() > 1) next_words[name[0]].push_back(name[1]);
  }
  for (const auto& [group, words] : next_words) {
    cases += fmt::format("    '{}') words='{}' ;;\n", group, core::join(words, " "));
  }
  return fmt::format(
      "# Completion for tagline, from 'tagline --bash-completion'.\n\n"
      "# Sets words, paths or lister for the command $1; fails if there is no such command.\n"
      "_tagline_offer() {{\n  case $1 in\n{}    *) return 1 ;;\n  esac\n}}\n{}",
      cases, completion_driver);
}

}  // namespace tagline::cli

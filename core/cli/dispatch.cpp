// Finds the command that the words name, and reports its failure.
#include <algorithm>
#include <csignal>
#include <new>

#include "core/cli/command.hpp"
#include "core/cli/console.hpp"
#include "core/cli/manual/manual.hpp"
#include "core/io/container.hpp"
#include "core/model/model.hpp"

namespace tagline::cli {
namespace {

// Lists the commands whose names begin with `group`.
std::string overview(const std::vector<Command>& commands, const std::string& group) {
  std::string text =
      "Usage: tagline COMMAND [options]\n\n"
      "Trains and runs sequence-labelling pipelines.\n\n"
      "Commands:\n";
  Names examples;
  for (const Command& command : commands) {
    if (!command.name.starts_with(group)) continue;
    text += fmt::format("  {:<27}  {}\n", usage(command), command.summary);
    if (examples.size() < 3) examples.push_back("  " + command.examples[0] + "\n");
  }
  return text + "\nExamples:\n" + core::join(examples, "") +
         "\n'tagline COMMAND --help' gives a command's options; 'tagline --version', the "
         "version.\n";
}

// Answers words that name no command.
void guide(const std::vector<Command>& commands, const Names& words) {
  const auto in_group = [&](const Command& command) {
    return command.name.starts_with(words[0] + " ");
  };
  const bool is_group = std::ranges::any_of(commands, in_group);
  const std::string group = is_group ? words[0] + " " : "";
  const std::size_t at = is_group ? 1 : 0;
  if (at == words.size()) throw UsageError("a command is missing\n\n" + overview(commands, group));
  if (words[at] == "--help" || words[at] == "-h" || words[at] == "help")
    return print(overview(commands, group));
  if (words[at].starts_with('-')) {
    throw UsageError("the command comes before options such as '{}'; see 'tagline --help'",
                     words[at]);
  }
  Names names;
  for (const Command& command : commands) {
    if (command.name.starts_with(group)) names.push_back(command.name);
  }
  const std::string asked = group + words[at];
  throw UsageError("'{}' is not a command{}\nSee 'tagline --help'.", asked,
                   core::suggest(asked, names));
}

using Provider = std::shared_ptr<core::PluginProvider>;

void perform(const Command& command, const Names& words, const Provider& provider) try {
  auto arguments = parse(command, words);
  if (arguments) arguments->set_provider(provider);
  arguments ? command.run(*arguments) : print(help(command));
} catch (const UsageError& error) {
  throw UsageError("{}\nSee 'tagline {} --help'.", error.what(), command.name);
}

void dispatch(const std::vector<Command>& commands, Names words, const Provider& provider) {
  if (words.empty()) throw UsageError("a command is missing\n\n" + overview(commands, ""));
  if (words[0] == "--version") {
    return print(fmt::format("tagline {} (plugin ABI {}, model format {}, ICU {})\n",
                             core::tagline_version(), TAGLINE_ABI_VERSION,
                             core::model_format_version, core::icu_version()));
  }
  if (words[0] == "--man-page") return print(man_page(commands));
  if (words[0] == "--bash-completion") return print(bash_completion(commands));
  if (words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  for (const Command& command : commands) {
    const Names name = core::split(command.name, ' ');
    const auto [unmatched, rest] = std::ranges::mismatch(name, words);
    if (unmatched == name.end()) return perform(command, {rest, words.end()}, provider);
  }
  guide(commands, words);
}

}  // namespace

int run_one_of(const std::vector<Command>& commands, const Names& words, const Provider& provider) {
  // A reader that has seen enough ends us quietly; a file-size limit is an error like a full disk.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    dispatch(commands, words, provider);
    return 0;
  } catch (const UsageError& error) {
    return complain(std::string("tagline: ") + error.what(), 2);
  } catch (const std::bad_alloc&) {
    return complain("tagline: out of memory", 1);
  } catch (const std::exception& error) {
    return complain(error.what(), 1);
  }
}

}  // namespace tagline::cli

// The corpus commands. Fetching and verifying need libraries that would slow every command's start,
// so they hand over to a program of their own: corpus_main.cpp.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/base/files.hpp"
#include "core/base/installation.hpp"
#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/data/catalog.hpp"

namespace tagline::cli {
namespace {

std::string presence_of(const core::Node& entry) {
  if (entry.find("bundled") != nullptr) return "bundled";
  const auto files = core::corpus_files(entry);
  const auto present = std::ranges::count_if(
      files, [](const core::CorpusFile& file) { return core::why_unreadable(file.path).empty(); });
  if (present == 0) return "absent";
  return present == std::ssize(files) ? "present" : "partial";
}

void list_corpora(const Arguments& arguments) {
  std::size_t width = 0;
  for (const auto& name : core::catalog().keys()) width = std::max(width, name.size());
  std::string text;
  Json json;
  for (const core::Node& entry : core::catalog().as_map()) {
    const auto field = [&](const std::string& key) {
      const std::string value = core::corpus_field(entry, key);
      json.set({entry.key, key}, value);
      return value;
    };
    const std::string state = presence_of(entry);
    text += fmt::format("{:<{}}  {:<8} {}", entry.key, width, state, field("about"));
    text += fmt::format("\n{:<{}}  {:<8} licence: ", "", width, field("language"));
    text += field("licence") + "; credit: ";
    text += field("credit") + "\n";
    json.set({entry.key, "state"}, state);
    json.set({entry.key, "folder"}, core::corpus_folder(entry));
  }
  print(arguments.has("json") ? json.text() : text);
}

[[noreturn]] void hand_over(const std::string& verb, const Arguments& arguments) {
  Names words{core::program_folder() + "/tagline-corpus", verb,
              arguments.has("quiet") ? "quiet" : "verbose"};
  words.insert(words.end(), arguments.operands().begin(), arguments.operands().end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execv(pointers[0], pointers.data());
  throw core::Failure("{}: cannot be run: {}; install tagline again", words[0],
                      std::generic_category().message(errno));
}

}  // namespace

std::vector<Command> corpus_commands() {
  return {{"corpus list",
           {},
           "List the catalogue's corpora, their licences, and which are here",
           with_common_flags({{json_flag()}}),
           {"tagline corpus list"},
           list_corpora},
          {"corpus fetch",
           {"NAME", "[NAME...]"},
           "Download corpora of the catalogue, and check them",
           with_common_flags({}),
           {"tagline corpus fetch conll2000"},
           [](const Arguments& arguments) { hand_over("fetch", arguments); },
           "corpus list"},
          {"corpus verify",
           {"[NAME...]"},
           "Check the files of some corpora, or of all that are here",
           with_common_flags({}),
           {"tagline corpus verify"},
           [](const Arguments& arguments) { hand_over("verify", arguments); },
           "corpus list"}};
}

}  // namespace tagline::cli

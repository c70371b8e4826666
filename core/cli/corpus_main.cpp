// tagline-corpus fetch|verify quiet|verbose [NAME...]: the program behind `tagline corpus`.
#include <clocale>

#include "core/cli/console.hpp"
#include "core/corpus/fetch.hpp"

namespace tagline::cli {
namespace {

using core::FileState;
using core::Names;
using core::Node;

void fetch(const Names& names, bool is_quiet) {
  Console console(is_quiet);
  const core::Context context(1, console.listener());
  for (const auto& name : names) {
    const Node& entry = core::find_corpus(Node::scalar(name));
    print(fmt::format("{}: {}\n  licence: {}\n  credit: {}\n", name,
                      core::corpus_field(entry, "about"), core::corpus_field(entry, "licence"),
                      core::corpus_field(entry, "credit")));
    core::fetch_corpus(entry, context);
    context.note(fmt::format("{} is ready in {}", name, core::corpus_folder(entry)));
  }
}

// With no names, it takes every corpus of which any file is here.
void verify(const Names& names) {
  Names faulty;
  bool has_any = false;
  for (const auto& name : names.empty() ? core::catalog().keys() : names) {
    const auto files = core::corpus_files(core::find_corpus(Node::scalar(name)));
    std::string faults;
    std::size_t missing = 0;
    for (const core::CorpusFile& file : files) {
      const FileState state = core::state_of(file);
      if (state == FileState::right) continue;
      if (state == FileState::missing) ++missing;
      faults += fmt::format("{}: {} {}\n", name, file.path,
                            state == FileState::missing ? "is missing" : "has the wrong SHA-256");
    }
    if (names.empty() && missing == files.size()) continue;
    has_any = true;
    if (!faults.empty()) faulty.push_back(name);
    print(faults.empty() ? name + (files.empty() ? ": has no checksums\n" : ": ok\n") : faults);
  }
  if (!has_any) print("No corpus has been fetched.\n");
  if (!faulty.empty()) {
    throw core::Failure("some files are not as the catalogue says; run 'tagline corpus fetch {}'",
                        core::join(faulty, " "));
  }
}

}  // namespace
}  // namespace tagline::cli

int main(int count, char** words) {
  using namespace tagline;
  std::setlocale(LC_CTYPE, "C.UTF-8");  // libarchive gives names in the locale's encoding
  try {
    if (count < 3) throw core::Failure("this program is a part of 'tagline corpus'; use that");
    const core::Names names(words + 3, words + count);
    if (std::string_view(words[1]) == "fetch") {
      cli::fetch(names, std::string_view(words[2]) == "quiet");
    } else {
      cli::verify(names);
    }
    return 0;
  } catch (const std::exception& error) {
    return cli::complain(error.what(), 1);
  }
}

// Runs the manual. On each page, in order, a block fenced with `file=NAME` is saved and an `sh`
// block is run; so are the `$` lines of a `console` block, which must print its other lines. A
// `bash` block needs a real corpus, an installed package or much time, and is left alone.
#include <filesystem>
#include <set>
#include <sstream>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

std::set<std::string> manual_pages() {
  std::set<std::string> pages{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.insert("docs/" + entry.path().filename().string());
  }
  return pages;
}

std::pair<std::string, std::string> split_session(const std::string& block) {
  std::string commands;
  std::string output;
  std::istringstream lines(block);
  for (std::string line; std::getline(lines, line);) {
    line.starts_with("$ ") ? commands += line.substr(2) + "\n" : output += line + "\n";
  }
  return {commands, output};
}

class Manual : public Program, public ::testing::WithParamInterface<std::string> {};

TEST_P(Manual, ExamplesRunAndLinksLeadSomewhere) {
  const std::filesystem::path page = source_path(GetParam());
  run("cp -r $SOURCE/corpora $SOURCE/pipelines .");
  std::istringstream lines(contents(page));
  for (std::string line; std::getline(lines, line);) {
    for (auto at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
      const std::string target = line.substr(at + 2, line.find_first_of(")#", at) - at - 2);
      if (target.starts_with("http")) continue;
      EXPECT_TRUE(std::filesystem::exists(page.parent_path() / target)) << target;
    }
    if (!line.starts_with("```")) continue;
    std::string block;
    for (std::string inner; std::getline(lines, inner) && inner != "```";) block += inner + "\n";
    if (const auto name = line.find(" file="); name != std::string::npos) {
      folder.write(line.substr(name + 6), block);
    } else if (line == "```sh") {
      run(block);
    } else if (line == "```console") {
      const auto [commands, output] = split_session(block);
      EXPECT_THAT(run(commands), StartsWith(output));
    }
  }
}

std::string page_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = std::filesystem::path(info.param).stem();
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Docs, Manual, ::testing::ValuesIn(manual_pages()), page_name);

}  // namespace
}  // namespace tagline::tests

// Runs the manual. On each page, in order, a block fenced with `file=NAME` is saved and an `sh`
// block is run; so are the `$` lines of a `console` block, which must print its other lines. A
// `bash` block needs a real corpus, an installed package or much time, and is left alone.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <sstream>
#include <vector>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

namespace fs = std::filesystem;

std::set<std::string> manual_pages() {
  std::set<std::string> pages{"README.md", "CONTRIBUTING.md", "CHANGELOG.md"};
  const fs::path docs = source_path("docs");
  for (const auto& entry : fs::recursive_directory_iterator(docs)) {
    if (entry.path().extension() != ".md") continue;
    pages.insert("docs/" + entry.path().lexically_relative(docs).string());
  }
  return pages;
}

struct CodeBlock {
  std::string fence;  // the opening line
  std::string code;
};

struct Page {
  std::string prose;
  std::vector<CodeBlock> blocks;
};

Page read_page(const fs::path& path) {
  Page page;
  std::istringstream lines(contents(path));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("```")) {
      page.prose += line + "\n";
      continue;
    }
    std::string code;
    for (std::string inner; std::getline(lines, inner) && inner != "```";) code += inner + "\n";
    page.blocks.push_back({line, code});
  }
  return page;
}

// As GitHub makes them from ASCII headings: lower case, hyphens for spaces, no other punctuation.
std::set<std::string> heading_anchors(const fs::path& path) {
  std::set<std::string> anchors;
  std::istringstream lines(read_page(path).prose);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0 || letter == '_')
        anchor += static_cast<char>(std::tolower(letter));
    }
    anchors.insert(anchor);
  }
  return anchors;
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

TEST_P(Manual, ExamplesRun) {
  run("cp -r $SOURCE/corpora $SOURCE/pipelines .");
  for (const auto& [fence, code] : read_page(source_path(GetParam())).blocks) {
    if (const auto name = fence.find(" file="); name != std::string::npos) {
      folder.write(fence.substr(name + 6), code);
    } else if (fence == "```sh") {
      run(code);
    } else if (fence == "```console") {
      const auto [commands, output] = split_session(code);
      EXPECT_THAT(run(commands), StartsWith(output));
    }
  }
}

TEST_P(Manual, LinksLeadToFilesAndHeadings) {
  const fs::path page = source_path(GetParam());
  const std::string prose = read_page(page).prose;
  for (auto at = prose.find("]("); at != std::string::npos; at = prose.find("](", at + 1)) {
    const std::string link = prose.substr(at + 2, prose.find(')', at) - at - 2);
    if (link.starts_with("http")) continue;
    const auto hash = link.find('#');
    const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
    if (!fs::exists(target)) {
      ADD_FAILURE() << "no such file: " << link;
    } else if (hash != std::string::npos) {
      EXPECT_TRUE(heading_anchors(target).contains(link.substr(hash + 1))) << link;
    }
  }
}

std::string page_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = fs::path(info.param).replace_extension();
  if (name.starts_with("docs/")) name.erase(0, 5);
  std::ranges::replace(name, '-', '_');
  std::ranges::replace(name, '/', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Docs, Manual, ::testing::ValuesIn(manual_pages()), page_name);

}  // namespace
}  // namespace tagline::tests

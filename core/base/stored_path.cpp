#include "core/base/stored_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/base/hash.hpp"

namespace tagline::core {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view root_mark = "#";

std::string hashed_folder(const fs::path& name) {
  return fmt::format("#{:04x}", hash_of(name.native()) & 0xFFFF);
}

void step_into(const fs::path& folder, const fs::path& step, std::vector<fs::path>& reached) {
  if (step == root_mark || step == "..") {
    reached.push_back(step == ".." ? folder.parent_path() : folder.root_path());
    return;
  }
  std::error_code unreadable;
  // A folder such as /home may let nobody list it, but the way to the current one is known.
  for (const fs::path& name : fs::current_path(unreadable)) {
    if (step == hashed_folder(name)) reached.push_back(folder / name);
  }
  for (fs::directory_iterator entry(folder, unreadable); entry != fs::directory_iterator();
       entry.increment(unreadable)) {
    if (step == hashed_folder(entry->path().filename())) reached.push_back(entry->path());
  }
}

}  // namespace

std::string store_path(const std::string& path, const std::string& folder) {
  const fs::path parent = fs::path(path).parent_path();
  const fs::path way = parent.lexically_relative(folder);
  const fs::path depth = fs::path(folder).relative_path();
  const bool passes_root = way != "." && std::count(way.begin(), way.end(), "..") ==
                                             std::distance(depth.begin(), depth.end());
  fs::path stored = passes_root ? root_mark : "";
  for (const fs::path& step : way) {
    if (step == "." || (step == ".." && passes_root)) continue;
    stored /= step == ".." ? ".." : hashed_folder(step);
  }
  return stored / fs::path(path).filename();
}

Names files_at(const std::string& stored, const std::string& folder) {
  std::vector<fs::path> folders{folder};
  for (const fs::path& step : fs::path(stored).parent_path()) {
    std::vector<fs::path> reached;
    for (const fs::path& each : folders) step_into(each, step, reached);
    std::ranges::sort(reached);
    reached.erase(std::ranges::unique(reached).begin(), reached.end());
    folders = std::move(reached);
  }
  Names files;
  for (const fs::path& each : folders) {
    const fs::path file = each / fs::path(stored).filename();
    if (std::error_code unreadable; fs::exists(file, unreadable)) files.push_back(file);
  }
  return files;
}

std::string store_folder(const std::string& path) {
  fs::path stored = root_mark;
  for (const fs::path& step : fs::path(path).relative_path()) stored /= hashed_folder(step);
  return stored;
}

bool is_stored_folder(std::string_view text) { return text.starts_with("#/"); }

std::string find_folder(std::string stored) {
  std::error_code error;
  for (stored += "/."; stored != "."; stored.erase(0, stored.find('/') + 1)) {
    const Names found = files_at(stored, fs::current_path(error));
    if (!found.empty()) return fs::path(found[0]).parent_path();
  }
  return "";
}

}  // namespace tagline::core

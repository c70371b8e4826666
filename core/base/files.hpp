#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::core {

// Read-only bytes, aligned to 64, that keep their storage alive.
struct SharedBytes {
  std::shared_ptr<const void> owner;
  std::string_view bytes;

  SharedBytes slice(std::size_t offset, std::size_t size) const {
    return {owner, bytes.substr(offset, size)};
  }
};

// The pieces, one after another.
SharedBytes aligned_copy(const std::vector<std::string_view>& pieces);
// A copy, which nothing that later happens to the file can change.
SharedBytes load_file(const std::string& path);
// For one pass over a file of any size. The bytes change if the file does.
SharedBytes map_file(const std::string& path);

// `path` made absolute against `folder`, or against the current folder if that is empty.
std::string absolute_path(const std::string& path, const std::string& folder = {});
std::string folder_of(const std::string& path);
// Whether it is there, and is neither a file nor a folder.
bool is_stream(const std::string& path);
// Why `path` cannot be read as a file, or "" if it can.
std::string why_unreadable(const std::string& path);

// The files in a folder and those below it, by their sorted paths from there. Hidden ones, such as
// the "._NAME" that macOS adds, are left out.
std::vector<std::string> files_below(const std::string& folder);

}  // namespace tagline::core

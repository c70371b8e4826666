#include "core/base/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <new>
#include <set>
#include <system_error>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

namespace fs = std::filesystem;

// In huge pages where it is large: faulting in small ones would cost more than filling them.
std::shared_ptr<char> allocate(std::size_t size) {
  constexpr std::size_t huge_page = 2 << 20;
  const std::align_val_t alignment{size < huge_page ? 64 : huge_page};
  auto* memory = static_cast<char*>(operator new(size, alignment));
  if (size >= huge_page) madvise(memory, size, MADV_HUGEPAGE);
  return {memory, [alignment](char* start) { operator delete(start, alignment); }};
}

std::size_t size_of_readable(const std::string& path) {
  if (const auto why = why_unreadable(path); !why.empty()) throw Failure("{}: {}", path, why);
  if (is_stream(path)) throw Failure("{}: must be a file, not a pipe or a device", path);
  return fs::file_size(path);
}

}  // namespace

SharedBytes aligned_copy(const std::vector<std::string_view>& pieces) {
  std::size_t size = 0;
  for (const auto piece : pieces) size += piece.size();
  const std::shared_ptr<char> owner = allocate(size);
  char* end = owner.get();
  for (const auto piece : pieces) end += piece.copy(end, piece.size());
  return {owner, {owner.get(), size}};
}

SharedBytes load_file(const std::string& path) {
  const std::size_t size = size_of_readable(path);
  const std::shared_ptr<char> owner = allocate(size);
  std::ifstream file(path, std::ios::binary);
  file.read(owner.get(), static_cast<std::streamsize>(size));
  if (!file && !file.eof()) throw Failure("{}: cannot be read: {}", path, last_error());
  return {owner, {owner.get(), static_cast<std::size_t>(file.gcount())}};
}

SharedBytes map_file(const std::string& path) {
  const std::size_t size = size_of_readable(path);
  if (size == 0) return {};
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
  const std::string error = memory == MAP_FAILED ? last_error() : "";
  close(descriptor);
  if (memory == MAP_FAILED) throw Failure("{}: cannot be mapped into memory: {}", path, error);
  return {std::shared_ptr<void>(memory, [size](void* start) { munmap(start, size); }),
          {static_cast<const char*>(memory), size}};
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path == "-" || fs::is_other(fs::status(path, ignored));
}

std::string absolute_path(const std::string& path, const std::string& folder) {
  const fs::path joined = fs::absolute(fs::path(folder.empty() ? "." : folder) / path);
  // Folders are resolved, so that `..` means what it does to the system. The file keeps its name,
  // whose ending tells its format.
  std::error_code error;
  const fs::path parent = fs::weakly_canonical(joined.parent_path(), error);
  return error ? joined : parent / joined.filename();
}

std::string folder_of(const std::string& path) {
  return fs::path(absolute_path(path)).parent_path();
}

std::string why_unreadable(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) return errno == ENOENT ? "no such file" : last_error();
  return fs::is_directory(path) ? "is a folder, not a file" : "";
}

std::vector<std::string> files_below(const std::string& folder) try {
  std::vector<std::string> names;
  std::set<fs::path> seen{fs::canonical(folder)};  // as a link may lead back
  constexpr auto follow = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, follow), end; entry != end; ++entry) {
    if (entry->path().filename().native().starts_with('.') ||
        (entry->is_directory() && !seen.insert(fs::canonical(*entry)).second)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && !entry->is_other()) {
      names.push_back(entry->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(names);
  return names;
} catch (const fs::filesystem_error& error) {
  throw Failure("{}: cannot be read: {}", folder, error.code().message());
}

}  // namespace tagline::core

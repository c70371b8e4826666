#include "core/base/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <new>
#include <random>
#include <set>
#include <system_error>

#include "core/base/failure.hpp"
#include "core/base/printable.hpp"

namespace tagline::core {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

std::string draft_name(const std::string& target) {
  return fs::path(target).replace_filename(
      fmt::format(".tagline-{:08x}.part", std::random_device()()));
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path == "-" || fs::is_other(fs::status(path, ignored));
}

// Such a name may lead to a file that the shell has opened, which must not be replaced.
bool names_a_descriptor(const std::string& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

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

OutputFolder::OutputFolder(const std::string& path) : name_(path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  check(error);
  target_ = target.has_filename() ? target : target.parent_path();
  if (fs::exists(target_) && (!fs::is_directory(target_) || !fs::is_empty(target_))) {
    throw Failure("{}: exists, and is not an empty folder; give the name of a new one", name_);
  }
  draft_ = draft_name(target_);
  fs::create_directory(draft_, error);
  check(error);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(draft_, ignored);
}

bool OutputFolder::has(const std::string& name) const {
  std::error_code missing;
  return fs::exists(fs::path(draft_) / name, missing);
}

void OutputFolder::write(const std::string& name, std::string_view bytes) {
  const fs::path path = fs::path(draft_) / name;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  check(error);
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
    check({errno, std::generic_category()});
}

void OutputFolder::commit() {
  std::error_code error;
  fs::rename(draft_, target_, error);
  check(error);
}

void OutputFolder::check(const std::error_code& error) const {
  if (error) throw Failure("{}: cannot be written: {}", name_, error.message());
}

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  if (is_stream(path) || names_a_descriptor(path)) {
    descriptor_ =
        path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    is_terminal_ = isatty(descriptor_) != 0;
    return;
  }
  std::error_code error;
  target_ = fs::weakly_canonical(absolute_path(path), error);  // through a link, to what it names
  if (error) throw Failure("{}: cannot be written: {}", name_, error.message());
  if (fs::is_directory(target_)) throw Failure("{}: is a folder; give the name of a file", name_);
  if (!fs::is_directory(fs::path(target_).parent_path())) {
    throw Failure("{}: cannot be written, as its folder does not exist; create it first", name_);
  }
  // A draft with no name leaves nothing behind when the process is killed. Not every file system
  // has them.
  descriptor_ =
      open(fs::path(target_).parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    draft_ = draft_name(target_);
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) fail();
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::check(const std::string& path) {
  if (!is_stream(path)) const OutputFile trial(path);
}

void OutputFile::write(std::string_view bytes) {
  const std::string shown = is_terminal_ ? printable(bytes) : "";
  if (is_terminal_) bytes = shown;
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EAGAIN) {
      pollfd room{descriptor_, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (written < 0 && errno != EINTR) {
      fail();
    }
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    if (written > 0) unsynced_ += static_cast<std::size_t>(written);
  }
  // The disk can work meanwhile, and `commit` then has little to wait for.
  constexpr std::size_t portion = 2 << 20;
  if (target_.empty() || unsynced_ < portion) return;
  sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
  unsynced_ = 0;
}

void OutputFile::commit() {
  if (target_.empty()) return;
  if (fsync(descriptor_) != 0) fail();
  if (draft_.empty()) {
    draft_ = draft_name(target_);
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
  }
  if (rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void refuse_to_destroy(const std::string& path, std::string_view kind,
                       const std::function<bool(std::string_view)>& is_own) {
  std::error_code missing;
  if (is_stream(path) || names_a_descriptor(path) || !fs::is_regular_file(path, missing)) return;
  if (fs::is_empty(path, missing)) return;
  std::string start(1 << 20, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  if (!start.empty() && is_own(start)) return;
  throw Failure("{}: is not {}, and would be lost; write to another place, or remove it first",
                path, kind);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void OutputFile::fail() const { throw Failure("{}: cannot be written: {}", name_, last_error()); }

}  // namespace tagline::core

#include "core/base/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "core/base/failure.hpp"
#include "core/base/files.hpp"
#include "core/base/printable.hpp"

namespace tagline::core {
namespace {

namespace fs = std::filesystem;

std::string draft_name(const std::string& target) {
  return fs::path(target).replace_filename(
      fmt::format(".tagline-{:08x}.part", std::random_device()()));
}

// Such a name may lead to a file that the shell has opened, which must not be replaced.
bool names_a_descriptor(const std::string& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

}  // namespace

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

void create_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw Failure("{}: cannot be made a folder: {}", path, error.message());
}

}  // namespace tagline::core

// Files and folders that appear whole, or not at all.
#pragma once

#include <boost/core/noncopyable.hpp>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>

namespace tagline::core {

// Writes beside `path` and renames into place on `commit`, so that a failure or a kill leaves what
// was there. A device or a pipe is written directly; "-" is standard output. A terminal is sent
// the `printable` form.
class OutputFile : boost::noncopyable {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();

  // Fails now if writing to `path` would fail later.
  static void check(const std::string& path);

  // For a writer that sends colours, and keeps all other controls out by itself.
  void allow_controls() { is_terminal_ = false; }
  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;        // empty when writing directly
  std::string draft_;         // empty while it has no name
  std::size_t unsynced_ = 0;  // bytes
  int descriptor_ = -1;
  bool is_terminal_ = false;
};

// A new folder, which likewise appears whole on `commit`. If `path` exists, it must be an empty
// one.
class OutputFolder : boost::noncopyable {
 public:
  explicit OutputFolder(const std::string& path);
  ~OutputFolder();

  // `name` is a path from the folder.
  bool has(const std::string& name) const;
  void write(const std::string& name, std::string_view bytes);
  void commit();

 private:
  void check(const std::error_code& error) const;

  std::string name_;
  std::string target_;
  std::string draft_;
};

// Fails if writing to `path` would destroy something of another kind: a file that is not empty, and
// whose first MiB does not pass `is_own`. `kind` is as in "a tagline model".
void refuse_to_destroy(const std::string& path, std::string_view kind,
                       const std::function<bool(std::string_view)>& is_own);

void write_file(const std::string& path, std::string_view bytes);
// With those above it, if it is not there.
void create_folder(const std::string& path);

}  // namespace tagline::core

// Where tests find things, and where they may write.
#pragma once

#include <string>
#include <string_view>

namespace tagline::tests {

std::string source_path(std::string_view relative);
std::string build_path(std::string_view relative);
// The library of a built-in plugin, such as "rare-word".
std::string plugin_path(std::string_view name);
// A file below TAGLINE_CORPORA, or "" if that is unset.
std::string corpus_path(std::string_view relative);

std::string contents(const std::string& path);

// A new folder, removed with all that it holds when the test ends.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const;
  // Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string path_;
};

}  // namespace tagline::tests

#define SKIP_WITHOUT_CORPORA() \
  if (::tagline::tests::corpus_path("").empty()) GTEST_SKIP() << "TAGLINE_CORPORA is unset"

#include "tests/support/files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace tagline::tests {

namespace fs = std::filesystem;

std::string source_path(std::string_view relative) { return fs::path(SOURCE_DIR) / relative; }
std::string build_path(std::string_view relative) { return fs::path(BUILD_DIR) / relative; }
std::string plugin_path(std::string_view name) { return (fs::path(PLUGIN_DIR) / name) += ".so"; }

std::string corpus_path(std::string_view relative) {
  const char* root = std::getenv("TAGLINE_CORPORA");
  if (root == nullptr || *root == '\0') return {};
  return fs::absolute(root) / relative;
}

std::string contents(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

Folder::Folder() : path_(fs::temp_directory_path() / "tagline-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot create " + path_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Folder::path(std::string_view name) const { return fs::path(path_) / name; }

std::string Folder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = path(name);
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace tagline::tests

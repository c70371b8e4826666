#include "core/base/installation.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

// The kernel's map gives the true path, where dladdr would give whatever name it was started by.
std::filesystem::path own_file() {
  const auto address = reinterpret_cast<std::uintptr_t>(&own_file);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    char dash = 0;
    fields >> std::hex >> begin >> dash >> end;
    if (begin <= address && address < end) return line.substr(line.find('/'));
  }
  throw Failure("cannot find where tagline is installed, as /proc is not mounted");
}

std::filesystem::path prefix() {
  static const std::filesystem::path root = own_file().parent_path().parent_path();
  return root;
}

}  // namespace

std::string runner_file() { return own_file(); }
std::string installation_prefix() { return prefix(); }
std::string builtin_plugin_folder() { return prefix() / TAGLINE_PLUGIN_SUBDIR; }
std::string data_folder() { return prefix() / TAGLINE_DATA_SUBDIR; }
std::string program_folder() { return prefix() / TAGLINE_PROGRAM_SUBDIR; }

}  // namespace tagline::core

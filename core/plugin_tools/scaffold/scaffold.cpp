#include "core/plugin_tools/scaffold/scaffold.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <map>

#include "core/base/installation.hpp"
#include "core/base/output_file.hpp"
#include "core/config/yaml.hpp"

namespace tagline::core {
namespace {

namespace fs = std::filesystem;

void check_new_name(const std::string& name, bool is_python, const Plugins& plugins) {
  if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos ||
      name.empty() || std::islower(name[0]) == 0) {
    throw UsageError(
        "'{}' cannot be a plugin's name; use lower-case letters, digits and hyphens, and begin "
        "with a letter",
        name);
  }
  if (const Plugin* other = plugins.find(name)) {
    throw Failure("there is already a plugin '{}', in {}; choose another name", name,
                  other->path());
  }
  if (!is_python && contains({"all", "clean", "help", "install", "test"}, name)) {
    throw Failure("CMake keeps the name '{}' for itself; choose another", name);
  }
}

// "my-plugin" gives "MyPlugin".
std::string class_name(const std::string& name) {
  std::string camel;
  bool starts_word = true;
  for (const char letter : name) {
    if (std::isalnum(letter) != 0) {
      camel += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    }
    starts_word = std::isalnum(letter) == 0;
  }
  return camel;
}

std::string shell_word(const std::string& path) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || c == '/' || c == '.' || c == '-' || c == '_';
  };
  if (std::ranges::all_of(path, is_plain)) return path;
  return "'" + boost::replace_all_copy(path, "'", R"('\'')") + "'";
}

// From inside the project.
std::string next_steps(const std::string& name, bool is_python) {
  if (is_python) {
    return fmt::format(
        "python -m pip install -e '.[test]'\n"
        "python -m pytest\n"
        "tagline plugin check {0}\n"
        "tagline train pipeline.yaml -o {0}.tagline\n"
        "tagline eval {0}.tagline\n",
        name);
  }
  const std::string prefix = installation_prefix();
  return fmt::format(
      "cmake -S . -B build -DCMAKE_PREFIX_PATH={0}\n"
      "cmake --build build\n"
      "ctest --test-dir build --output-on-failure\n"
      "{1} train pipeline.yaml -o {2}.tagline --plugin-path build/plugins\n"
      "{1} eval {2}.tagline --plugin-path build/plugins\n",
      shell_word(prefix), shell_word(prefix + "/bin/tagline"), name);
}

}  // namespace

std::string scaffold_plugin(const std::string& name, const std::string& kind,
                            const std::string& language, const fs::path& folder,
                            const Plugins& plugins) {
  const bool is_python = language == "python";
  check_new_name(name, is_python, plugins);
  const std::string steps = next_steps(name, is_python);
  const std::string snake_name = boost::replace_all_copy(name, "-", "_");
  const std::string templates = data_folder() + (is_python ? "/template/python/" : "/template/");

  std::map<fs::path, std::string> files;
  for (const std::string& part : {std::string("common"), kind}) {
    for (const auto& entry : fs::directory_iterator(templates + part)) {
      if (!entry.is_regular_file()) continue;  // such as the __pycache__ that pip adds
      const std::string file = entry.path().filename();
      std::string& text = files[folder / boost::replace_all_copy(file, "my_plugin", snake_name)];
      text = read_text(entry.path());
      boost::replace_all(text, "@object@", kind == "model" ? "MyPlugin" : "my_plugin");
      boost::replace_all(text, "my_plugin", snake_name);
      boost::replace_all(text, "my-plugin", name);
      boost::replace_all(text, "MyPlugin", class_name(name));
      boost::replace_all(text, "@library@", kind == "model" ? "tagline::learn" : "tagline::sdk");
      boost::replace_all(text, "@steps@\n", steps);
    }
  }
  for (const auto& [path, text] : files) {
    std::error_code unreadable;
    if (!fs::exists(path, unreadable)) continue;
    throw Failure("{}: already exists; choose another folder", path.string());
  }
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Failure("{}: cannot be created: {}", folder.string(), error.message());
  for (const auto& [path, text] : files) write_file(path, text);
  return fmt::format("# Wrote the {} plugin '{}'. To build, test and use it:\ncd {}\n{}", kind,
                     name, shell_word(folder), steps);
}

}  // namespace tagline::core

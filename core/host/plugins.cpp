#include "core/host/plugins.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/base/installation.hpp"

namespace tagline::core {
namespace {

std::set<std::filesystem::path> libraries_in(const std::string& folder) {
  std::set<std::filesystem::path> libraries;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".so") libraries.insert(entry.path());
  }
  return libraries;
}

}  // namespace

Plugins::Plugins(const Names& folders, const Warn& warn) {
  for (const auto& path : libraries_in(builtin_plugin_folder())) {
    installed_paths_[path.stem()] = path;
  }
  for (const auto& folder : folders) {
    if (!std::filesystem::exists(folder)) throw Failure("--plugin-path {}: no such folder", folder);
    add_folder(folder, warn);
  }
  const char* variable = std::getenv("TAGLINE_PLUGIN_PATH");
  for (const auto& folder : split(variable != nullptr ? variable : "", ':')) {
    if (folder.empty()) continue;  // to a shell it would mean the current folder
    if (std::filesystem::exists(folder)) {
      add_folder(folder, warn);
    } else {
      warn(fmt::format("TAGLINE_PLUGIN_PATH names {}, which does not exist", folder));
    }
  }
}

void Plugins::add_folder(const std::string& folder, const Warn& warn) {
  if (!std::filesystem::is_directory(folder)) {
    add(Plugin(folder));
    return;
  }
  std::vector<Plugin> found;
  for (const auto& path : libraries_in(folder)) {
    try {
      found.emplace_back(path);
    } catch (const Failure& failure) {
      warn(failure.what());
    }
  }
  for (const Plugin& plugin : found) add(plugin);
}

void Plugins::add(const Plugin& plugin) {
  const Plugin* other = find(plugin.name());
  if (other == nullptr) {
    loaded_.emplace(plugin.name(), plugin);
  } else if (&other->raw() != &plugin.raw()) {
    throw Failure("two plugins are named '{}': {} and {}; rename or remove one", plugin.name(),
                  other->path(), plugin.path());
  }
}

const Plugin* Plugins::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = loaded_.find(name); found != loaded_.end()) return &found->second;
  const auto installed = installed_paths_.find(name);
  if (installed == installed_paths_.end()) return nullptr;
  const Plugin plugin(installed->second);
  if (plugin.name() != name) {
    throw Failure("{}: holds the plugin '{}', so in this folder it must be named {}.so",
                  plugin.path(), plugin.name(), plugin.name());
  }
  return &loaded_.emplace(name, plugin).first->second;
}

Names Plugins::names() const {
  const std::scoped_lock lock(mutex_);
  Names names;
  for (const auto& [name, path] : installed_paths_) names.push_back(name);
  for (const auto& [name, plugin] : loaded_) {
    if (!installed_paths_.contains(name)) names.push_back(name);
  }
  return names;
}

std::vector<const Plugin*> Plugins::all() const {
  return transformed(names(), [&](const auto& name) { return find(name); });
}

}  // namespace tagline::core

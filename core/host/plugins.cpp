#include "core/host/plugins.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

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

bool is_source_file(const std::string& path) {
  return path.ends_with(".py") && !std::filesystem::is_directory(path);
}

Plugins::Plugins(const Names& folders, Warn warn, std::shared_ptr<PluginProvider> provider)
    : warn_(std::move(warn)), provider_(std::move(provider)) {
  for (const auto& path : libraries_in(builtin_plugin_folder())) {
    installed_paths_[path.stem()] = path;
  }
  for (const auto& folder : folders) {
    if (!std::filesystem::exists(folder)) {
      throw Failure("--plugin-path {}: no such {}", folder,
                    is_source_file(folder) ? "file" : "folder");
    }
    if (is_source_file(folder) && !provider_) {
      throw Failure("--plugin-path {}: this program cannot run Python; {}", folder,
                    use_python_command);
    }
    add_path(folder);
  }
  const char* variable = std::getenv("TAGLINE_PLUGIN_PATH");
  for (const auto& folder : split(variable != nullptr ? variable : "", ':')) {
    if (folder.empty()) continue;  // to a shell it would mean the current folder
    if (!std::filesystem::exists(folder)) {
      warn_(fmt::format("TAGLINE_PLUGIN_PATH names {}, which does not exist", folder));
    } else if (provider_ || !is_source_file(folder)) {
      add_path(folder);
    }
  }
}

void Plugins::add_path(const std::string& path) {
  std::vector<Plugin> found;
  if (is_source_file(path)) {
    for (auto& provided : provider_->open(path)) found.emplace_back(std::move(provided));
  } else if (!std::filesystem::is_directory(path)) {
    found.emplace_back(path);
  }
  // A folder's source files are left alone: most are scripts, and to look at one is to run it.
  for (const auto& library : libraries_in(path)) {
    try {
      found.emplace_back(library);
    } catch (const Failure& failure) {
      warn_(failure.what());
    }
  }
  for (const Plugin& plugin : found) add(plugin);
}

void Plugins::add(const Plugin& plugin) {
  const Plugin* other = find_own(plugin.name());
  if (other == nullptr) {
    keep(plugin);
  } else if (&other->raw() != &plugin.raw()) {
    throw Failure("two plugins are named '{}': {} and {}; rename or remove one", plugin.name(),
                  other->path(), plugin.path());
  }
}

const Plugin* Plugins::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  if (const Plugin* own = find_own(name)) return own;
  auto provided = provider_ ? provider_->find(name) : std::nullopt;
  return provided ? keep(Plugin(*std::move(provided))) : nullptr;
}

const Plugin* Plugins::find_own(const std::string& name) const {
  if (const auto found = loaded_.find(name); found != loaded_.end()) return &found->second;
  const auto installed = installed_paths_.find(name);
  if (installed == installed_paths_.end()) return nullptr;
  const Plugin plugin(installed->second);
  if (plugin.name() != name) {
    throw Failure("{}: holds the plugin '{}', so in this folder it must be named {}.so",
                  plugin.path(), plugin.name(), plugin.name());
  }
  return keep(plugin);
}

const Plugin* Plugins::keep(Plugin plugin) const {
  plugin.set_provider(provider_);
  const std::string name = plugin.name();
  return &loaded_.emplace(name, std::move(plugin)).first->second;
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
  if (provider_) {
    for (const auto& reason : provider_->load_all()) warn_(reason);
    for (const auto& name : provider_->names()) find(name);
  }
  return transformed(names(), [&](const auto& name) { return find(name); });
}

std::string Plugins::near_miss(const std::string& name) const {
  Names known = provider_ ? provider_->names() : Names{};
  for (auto& own : names()) known.push_back(std::move(own));
  const std::string hint = suggest(name, known);
  return hint.ends_with('?') ? hint : "";
}

std::string Plugins::way_to_add(const std::optional<std::string>& language) const {
  const char* library = "; give its folder with --plugin-path or TAGLINE_PLUGIN_PATH";
  const std::string source = "install its package, or give its .py file with --plugin-path";
  if (!language) {
    return fmt::format("{}. If it is written in Python, {}", library,
                       provider_ ? source : use_python_command);
  }
  if (language->empty()) return library;
  return provider_ ? fmt::format("; {}; in Python, import it or use plugin_paths", source)
                   : fmt::format("; it is written in {}, which this program cannot run, so {}",
                                 *language, use_python_command);
}

}  // namespace tagline::core

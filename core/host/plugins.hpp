#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/suggest.hpp"
#include "core/host/library.hpp"

namespace tagline::core {

// Whether a plugin path is source code, which only a provider can run.
bool is_source_file(const std::string& path);
// The way out, where there is no provider.
inline constexpr std::string_view use_python_command =
    "use the 'tagline' command that pip installs, or 'python -m tagline'";

// The plugins that may be used: those installed, those in `folders` and TAGLINE_PLUGIN_PATH, and
// last the provider's. Nothing in a pipeline or a model can add to them. Any thread may use it.
class Plugins {
 public:
  // An entry of `folders` may also be one library or one source file. A library that a folder holds
  // but that is no plugin is passed over with a warning, since it may be a plugin's dependency.
  Plugins(const Names& folders, Warn warn, std::shared_ptr<PluginProvider> provider = {});

  // Null if there is none of that name.
  // The default one among those that have an ability, or null.
  const Plugin* find_default(const auto& has_ability) const {
    for (const auto& name : names()) {
      if (const Plugin* plugin = find(name); plugin->is_default() && has_ability(*plugin))
        return plugin;
    }
    return nullptr;
  }
  const Plugin* find(const std::string& name) const;
  // Without those that the provider has not been asked for.
  Names names() const;
  // The installed ones first, each group by name. It makes the provider load all that it has.
  std::vector<const Plugin*> all() const;

  // Ends a message about a name that `find` lacks: "; did you mean 'crf'?", or else empty.
  std::string near_miss(const std::string& name) const;
  // Ends a message about a missing plugin. `language` is as Plugin gives it, if that is known.
  std::string way_to_add(const std::optional<std::string>& language) const;

 private:
  void add_path(const std::string& path);
  void add(const Plugin& plugin);
  const Plugin* find_own(const std::string& name) const;
  const Plugin* keep(Plugin plugin) const;

  Warn warn_;
  std::shared_ptr<PluginProvider> provider_;
  // An installed library is named after its plugin, so it need not be opened until it is used.
  std::map<std::string, std::string> installed_paths_;
  mutable std::map<std::string, Plugin> loaded_;
  mutable std::mutex mutex_;
};

}  // namespace tagline::core

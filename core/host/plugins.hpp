#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/suggest.hpp"
#include "core/host/library.hpp"

namespace tagline::core {

// The plugins that may be used: those installed, and those in `folders` and TAGLINE_PLUGIN_PATH.
// Nothing in a pipeline or a model can add to them. Any thread may use it.
class Plugins {
 public:
  // An entry of `folders` may also be one library. One that a folder holds but that is no plugin is
  // passed over with a warning, since it may be a plugin's dependency.
  Plugins(const Names& folders, const Warn& warn);

  // Null if there is none of that name.
  const Plugin* find(const std::string& name) const;
  Names names() const;
  // The installed ones first, each group by name.
  std::vector<const Plugin*> all() const;

 private:
  void add_folder(const std::string& folder, const Warn& warn);
  void add(const Plugin& plugin);

  // An installed library is named after its plugin, so it need not be opened until it is used.
  std::map<std::string, std::string> installed_paths_;
  mutable std::map<std::string, Plugin> loaded_;
  mutable std::mutex mutex_;
};

}  // namespace tagline::core

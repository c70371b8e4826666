// Plugins that a program hands to the runner in its own process, as a language binding does.
#pragma once

#include <tagline/abi.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tagline::core {

struct ProvidedPlugin {
  std::shared_ptr<const tagline_plugin> raw;  // kept for as long as any stage of it lives
  std::string language;                       // such as "Python"
  std::string path;                           // where it is defined, for messages
  std::vector<std::string> files;             // that hold its code, for checksums
};

// Any thread may call it, one at a time. What it throws reaches the user.
class PluginProvider {
 public:
  virtual ~PluginProvider() = default;

  // Those of a source file that the user has named.
  virtual std::vector<ProvidedPlugin> open(const std::string& path) = 0;
  virtual std::optional<ProvidedPlugin> find(const std::string& name) = 0;
  // What `find` is known to give, without loading anything.
  virtual std::vector<std::string> names() = 0;
  // Loads whatever `find` could give, so that `names` has it. Returns why any could not be loaded.
  virtual std::vector<std::string> load_all() = 0;
  // The file that an exporter makes for a stage that trains. Several may be asked for at once.
  virtual std::string exported(const std::string& name,
                               const std::vector<std::string>& arguments) = 0;
};

// What the host gives to every `create`. A library has one plugin, but a provider's `create` serves
// many, and must be told which.
struct SetupOfPlugin : tagline_setup {
  const tagline_plugin* plugin;
};

}  // namespace tagline::core

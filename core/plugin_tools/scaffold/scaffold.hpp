#pragma once

#include <filesystem>

#include "core/host/plugins.hpp"

namespace tagline::core {

// Copies a project of sdk/template, with the new plugin's names put in. `language` is "c++" or
// "python". Returns how to build it.
std::string scaffold_plugin(const std::string& name, const std::string& kind,
                            const std::string& language, const std::filesystem::path& folder,
                            const Plugins& plugins);

}  // namespace tagline::core

#pragma once

#include <filesystem>

#include "core/host/plugins.hpp"

namespace tagline::core {

// Copies a project of sdk/template, with the new plugin's names put in. Returns how to build it.
std::string scaffold_plugin(const std::string& name, const std::string& kind,
                            const std::filesystem::path& folder, const Plugins& plugins);

}  // namespace tagline::core

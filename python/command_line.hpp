#pragma once

#include "core/cli/command_line.hpp"

namespace tagline::python {

// As in tagline::cli. The package's runner library exports it, so the process has one copy of core.
[[gnu::visibility("default")]] int run_command_line(
    const std::vector<std::string>& words, const std::shared_ptr<core::PluginProvider>& provider);

}  // namespace tagline::python

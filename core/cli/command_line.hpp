#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/host/provider.hpp"

namespace tagline::cli {

// All of the `tagline` command, given the words after its name. Returns the exit status. It takes
// the process over: it sets signals, may fork, and may hand over to another program.
int run_command_line(const std::vector<std::string>& words,
                     const std::shared_ptr<core::PluginProvider>& provider = {});

}  // namespace tagline::cli

// The documents that are generated from the declarations of commands and plugins.
#pragma once

#include <string>
#include <vector>

#include "core/cli/command.hpp"
#include "core/host/plugins.hpp"

namespace tagline::cli {

std::string man_page(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);
// Every plugin's layers and options, as a page of Markdown: docs/reference/stages.md.
std::string stage_reference(const core::Plugins& plugins);

}  // namespace tagline::cli

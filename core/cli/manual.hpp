// What the build generates from the commands' declarations.
#pragma once

#include <string>
#include <vector>

#include "core/cli/command.hpp"

namespace tagline::cli {

std::string man_page(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace tagline::cli

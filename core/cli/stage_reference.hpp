#pragma once

#include <string>

#include "core/host/plugins.hpp"

namespace tagline::cli {

// Every plugin's layers and options, as a page of Markdown: docs/reference/stages.md.
std::string stage_reference(const core::Plugins& plugins);

}  // namespace tagline::cli

#pragma once

#include <string>

#include "core/experiment/runner.hpp"

namespace tagline::core::report {

// report.html: it needs no other file, and only its menus need scripts.
std::string to_page(const experiment::Results& results);

}  // namespace tagline::core::report

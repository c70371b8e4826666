#pragma once

#include <string>

#include "summary.hpp"

namespace tagline::evaluator {

// For spans it begins with conlleval's table, which other people's scripts parse.
std::string table_of(const Summary& summary);

}  // namespace tagline::evaluator

#pragma once

#include <string>

#include "summary.hpp"

namespace tagline::evaluator {

// For spans it begins with conlleval's table, which other people's scripts parse.
std::string table_of(const Summary& summary);

// Reports the scores at each depth of nesting, and returns their table; "" if no spans overlap.
std::string report_depths(Dictionary names, std::span<const double> sums, Report& report);

}  // namespace tagline::evaluator

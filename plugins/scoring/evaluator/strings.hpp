// Scores ranked strings by the measures of the NEWS transliteration tasks.
#pragma once

#include <tagline/abilities.hpp>

namespace tagline::evaluator {

// Both layers hold values: the references, and the answers, the best first. A sequence with no
// reference is not scored.
void count_strings(const Comparison& comparison, Values& out);

// False, with nothing reported, unless the counts are those of `count_strings`.
bool summarise_strings(Dictionary names, std::span<const double> sums, bool brief, Report& report);

}  // namespace tagline::evaluator

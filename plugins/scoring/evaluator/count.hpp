#pragma once

#include <tagline/abilities.hpp>

namespace tagline::evaluator {

// Writes each sentence's counts, as counts.hpp names them. `strict` drops ill-formed spans.
void count_sentences(const Comparison& comparison, bool strict, Values& out);

}  // namespace tagline::evaluator

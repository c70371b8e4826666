#pragma once

#include <tagline/builders.hpp>

#include "casing.hpp"
#include "recurrences.hpp"

namespace tagline::context {

// For each unit, what a first pass made of its word elsewhere in the document. A unit's own span is
// left out: the second pass would lean on that, and repeat the first one's mistakes.
Attributes span_votes(Layer words, Layer spans, const Casing& casing,
                      const Recurrences& recurrences);

}  // namespace tagline::context

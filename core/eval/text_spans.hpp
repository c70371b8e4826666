#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/data/raw_text.hpp"

namespace tagline::core {

// Both lists as layers of spans on one view, so that two spans have the same units just if they
// have the same bytes. Its sequences are the paragraphs, and its units are the gold tokens, split
// again wherever a span begins or ends.
std::pair<LayerPtr, LayerPtr> as_layers(const RawText& raw, const TextSpans& gold,
                                        const TextSpans& predicted);

}  // namespace tagline::core

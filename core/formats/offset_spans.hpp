#pragma once

#include <vector>

#include "core/formats/documents.hpp"

namespace tagline::core {

// Extends `tags` over the tokens that it lacks, in IOB2. A span that splits a token is widened, one
// that crosses sentences is split, and one that overlaps another or holds no token is left out;
// each of these is reported. Sorts `spans`.
void add_span_tags(const Documents& documents, std::vector<OffsetSpan>& spans, LayerData& tags,
                   const Warn& warn);

}  // namespace tagline::core

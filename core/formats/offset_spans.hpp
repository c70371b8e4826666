#pragma once

#include <vector>

#include "core/formats/documents.hpp"

namespace tagline::core {

// A column of IOB2 tags over the documents' tokens. A span that cuts a token is widened, one that
// crosses sentences is split, and one that overlaps another or holds no token is left out; each of
// these is reported. Sorts `spans`.
LayerData tag_spans(const Documents& documents, std::vector<OffsetSpan>& spans, const Warn& warn);

}  // namespace tagline::core

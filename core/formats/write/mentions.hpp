// The other mentions of names that were found: "Okafor" or "m.okafor@" after "Maria Okafor".
#pragma once

#include <string_view>
#include <vector>

#include "core/formats/documents.hpp"

namespace tagline::core {

// Adds to `spans` the mentions, in any of `texts`, of the names that they cover. A span's
// `document` is the place of its text.
void add_mentions(std::span<const std::string_view> texts, std::vector<OffsetSpan>& spans);

}  // namespace tagline::core

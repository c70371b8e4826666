// The other mentions of names that were found: "Okafor" or "m.okafor@" after "Maria Okafor".
#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/formats/documents.hpp"

namespace tagline::core {

// Of its runs of letters and digits, whatever their case and accents.
std::unordered_set<std::uint64_t> word_hashes(std::string_view text);

// Adds to `spans` the mentions, in any of `texts`, of the names that they cover. A span's
// `document` is the place of its text.
void add_mentions(std::span<const std::string_view> texts, std::vector<OffsetSpan>& spans);

}  // namespace tagline::core

// Periods that belong to the word before them by its form, with no list of such words.
#pragma once

#include <optional>

#include "rules.hpp"

namespace tagline::tokenizer {

// The role of the word [begin, end) together with the period at `end`, if it keeps that: as
// initials and ordinal numbers do.
std::optional<Role> role_with_period(Text text, Offset begin, Offset end, const Rules& rules);

}  // namespace tagline::tokenizer

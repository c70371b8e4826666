#pragma once

#include <optional>

#include "rules.hpp"

namespace tagline::tokenizer {

// The end of the URL, mail address, host name or file name that starts at `begin`, if one does.
std::optional<Offset> address_end(Text text, Offset begin, const WordSet& name_endings);

}  // namespace tagline::tokenizer

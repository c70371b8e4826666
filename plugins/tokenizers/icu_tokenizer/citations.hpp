#pragma once

#include "characters.hpp"

namespace tagline::tokenizer {

// The end of the citation mark at `begin`, such as [3], [citation needed] or ¹², or `begin` if
// there is none. What may end a sentence ends at `stop_end`.
Offset citation_end(Text text, Offset stop_end, Offset begin);

}  // namespace tagline::tokenizer

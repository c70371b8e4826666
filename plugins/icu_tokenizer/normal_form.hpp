#pragma once

#include <string_view>
#include <tagline/builders.hpp>

namespace tagline::tokenizer {

// Adds the form of a word that features see: NFC, Penn escapes undone, quotes folded. It is empty
// only if `word` is.
void add_normal_form(std::string_view word, Labels& out);

}  // namespace tagline::tokenizer

#pragma once

#include <string>
#include <string_view>

namespace tagline::tokenizer {

// The form of a word that features see: NFC, Penn escapes undone, quotes folded. The result views
// `word`, `buffer` or a constant, and is empty only if `word` is.
std::string_view normal_form(std::string_view word, std::string& buffer);

}  // namespace tagline::tokenizer

#pragma once

#include <string>
#include <string_view>

namespace tagline::text {

// A word as features see it: in NFC, with Penn escapes undone and quotes folded. The result lies in
// `word` or in `buffer`.
std::string_view normal_form(std::string_view word, std::string& buffer);

}  // namespace tagline::text

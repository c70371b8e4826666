// Text from a file must not command the terminal that shows it.
#pragma once

#include <string>
#include <string_view>

namespace tagline::core {

// C0, DEL and C1, and the marks that turn the direction of what follows.
constexpr bool is_control(char32_t c) {
  return c < ' ' || (c >= 0x7F && c <= 0x9F) || (c >= 0x202A && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

// With each control but a tab or a line feed written as in `\u001b`, which leaves the meaning of
// JSON as it was, and each byte that is not UTF-8 as in `\x9b`.
std::string printable(std::string_view text);

}  // namespace tagline::core

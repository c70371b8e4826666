#include "core/base/printable.hpp"

#include <fmt/core.h>
#include <unicode/utf8.h>

namespace tagline::core {

std::string printable(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t start = at;
    UChar32 point = 0;
    U8_NEXT(bytes, at, text.size(), point);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    if (point < 0) {
      for (; start < at; ++start) out += fmt::format("\\x{:02x}", bytes[start]);
    } else if (is_control(point) && point != '\n' && point != '\t') {
      out += fmt::format("\\u{:04x}", point);
    } else {
      out.append(text.substr(start, at - start));
    }
  }
  return out;
}

}  // namespace tagline::core

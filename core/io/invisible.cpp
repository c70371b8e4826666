#include "core/io/invisible.hpp"

#include <tagline/text/unicode.hpp>

namespace tagline::core {

std::string_view visible_part(std::string_view text) {
  const auto is_plain = [](char byte) { return byte > ' ' && byte < '\x7F'; };
  if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
  const char* begin = nullptr;
  const char* end = nullptr;
  for (const text::CodePoint& c : text::CodePoints(text)) {
    const bool is_joiner = c.value == U'\u200C' || c.value == U'\u200D';
    const bool spells = is_joiner && end == c.bytes.data() && !is_plain(end[-1]);
    const bool is_unseen =
        c.category == text::Category::space || c.category == text::Category::invisible;
    if (is_unseen && !spells) continue;
    if (begin == nullptr) begin = c.bytes.data();
    end = c.bytes.data() + c.bytes.size();
  }
  return {begin, end};
}

}  // namespace tagline::core

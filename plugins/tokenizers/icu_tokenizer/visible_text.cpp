#include "visible_text.hpp"

#include <algorithm>
#include <optional>

namespace tagline::tokenizer {
namespace {

// Whether a character that `replacement` changes may start with these bytes. It has no branches,
// so that a block is tested at once.
std::uint8_t may_change(std::uint8_t first, std::uint8_t second) {
  const auto is = [](bool test) { return static_cast<std::uint8_t>(test); };
  return is(first >= 0xE1) | is(first == 0xC2) | is(first == 0xCD) |
         (is(first == 0xD8) & is(second == 0x9C)) | (is(first == '\r') & is(second != '\n'));
}

Offset next_suspect(std::string_view bytes, std::size_t at) {
  constexpr std::size_t block = 32;
  for (; at + block < bytes.size(); at += block) {
    std::uint8_t any = 0;
    for (std::size_t i = 0; i < block; ++i) any |= may_change(bytes[at + i], bytes[at + i + 1]);
    if (any != 0) break;
  }
  for (; at + 1 < bytes.size(); ++at) {
    const auto first = static_cast<std::uint8_t>(bytes[at]);
    if ((first >= 0xC2 || first == '\r') && may_change(first, bytes[at + 1]) != 0) break;
  }
  return static_cast<Offset>(at + 1 < bytes.size() ? at : bytes.size());
}

bool is_invisible(UChar32 code) {
  return u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0 ||
         (u_charType(code) == U_FORMAT_CHAR &&
          u_hasBinaryProperty(code, UCHAR_PREPENDED_CONCATENATION_MARK) == 0);
}

// What stands for the invisible `c`, or nothing if it shapes the character before it.
std::optional<std::string_view> replacement_of_invisible(Character last, Character c,
                                                         Character next) {
  if (c.code == U'\u200B') return last.is_in_word() && next.is_in_word() ? " " : "";
  if (c.type == Class::complex_letter) return " ";  // Hangul's fillers are blanks
  if (last.is_space()) return "";
  const bool is_joiner = c.is_any_of(U"\u200C\u200D");
  const bool shapes = is_joiner ? last.type == Class::mark || (last.type == Class::pictograph &&
                                                               next.type == Class::pictograph)
                                : u_hasBinaryProperty(c.code, UCHAR_GRAPHEME_EXTEND) != 0;
  return shapes ? std::nullopt : std::optional<std::string_view>("");
}

std::optional<std::string_view> line_end_for(UChar32 code) {
  if (code == U'\u2029') return "\n\n";  // the paragraph separator
  if (code == '\r' || code == U'\u0085' || code == U'\u2028') return "\n";
  return std::nullopt;
}

}  // namespace

Text VisibleText::read(std::string_view source) {
  const Text text(source);
  copy_.clear();
  shifts_.clear();
  Offset copied = 0;
  for (Offset at = next_suspect(source, 0); at < text.size();) {
    UChar32 code = 0;
    Offset end = at;
    U8_NEXT_OR_FFFD(source, end, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions)
    auto replacement = line_end_for(code);
    if (is_invisible(code)) {
      const Text kept(copy_);
      const Character last = at == copied ? kept.before(kept.size()) : text.before(at);
      replacement = replacement_of_invisible(last, text.at(at), text.at(end));
    }
    if (replacement) {
      copy_.append(text.slice(copied, at)).append(*replacement);
      copied = end;
      const auto size = static_cast<Offset>(copy_.size());
      if (!shifts_.empty() && shifts_.back().at == size) shifts_.pop_back();
      shifts_.push_back({size, end - size});
    }
    at = next_suspect(source, end);
  }
  if (shifts_.empty()) return text;
  return Text(copy_.append(text.from(copied)));
}

void VisibleText::restore(std::span<Range> tokens) const {
  if (shifts_.empty()) return;
  const auto shift_at = [&](Offset byte) -> Offset {
    const auto next = std::ranges::upper_bound(shifts_, byte, {}, &Shift::at);
    return next == shifts_.begin() ? 0 : std::prev(next)->bytes;
  };
  for (Range& token : tokens) {
    token = {token.begin + shift_at(token.begin), token.end + shift_at(token.end - 1)};
  }
}

}  // namespace tagline::tokenizer

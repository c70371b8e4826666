// Small operations on UTF-8 text that readers and writers share.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tagline/layer.hpp>

namespace tagline::core {

inline bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
inline bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool starts_code_point(char byte) { return (byte & 0xC0) != 0x80; }

inline bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

inline std::string_view slice(std::string_view text, Range bytes) {
  return text.substr(bytes.begin, bytes.end - bytes.begin);
}

// Removes and returns what comes before the first `separator`, which is removed too.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), first.size() + 1));
  return first;
}

inline std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
  }
  return lower;
}

// The start of some input, short and harmless enough to quote in a message.
inline std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 40);
  while (size < text.size() && !starts_code_point(text[size])) ++size;
  std::string start(text.substr(0, size));
  std::ranges::replace_if(start, [](unsigned char byte) { return byte < ' '; }, ' ');
  return size < text.size() ? start + "..." : start;
}

// Counts the code points before a byte of one text; quick when the places asked for are close.
class CodePointCounter {
 public:
  explicit CodePointCounter(std::string_view text) : text_(text) {}

  std::uint32_t before(std::size_t byte) {
    for (; byte_ < byte; ++byte_) count_ += starts_code_point(text_[byte_]) ? 1 : 0;
    for (; byte_ > byte; --byte_) count_ -= starts_code_point(text_[byte_ - 1]) ? 1 : 0;
    return count_;
  }

 private:
  std::string_view text_;
  std::size_t byte_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace tagline::core

// UTF-8 text as characters, each classed by the part that it plays in Unicode's word rules.
#pragma once

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace tagline::tokenizer {

using Offset = std::uint32_t;  // in bytes

enum class Class : std::uint8_t {
  letter,          // of a script that puts spaces between words; also the underscore
  digit,           // of any script
  mark,            // stays with the character before it
  complex_letter,  // has word rules of its own, or needs a dictionary: Han, kana, Thai, Hebrew...
  pictograph,      // emoji, and the halves of flags
  joiner,          // punctuation that may lie inside a word or a number
  other,
  space,
};

Class classify(UChar32 code);

// The classes of all that precedes Thai: the alphabets of Europe, the Middle East and India.
extern const std::array<Class, 0xE00> common_classes;

struct Character {
  UChar32 code;
  Offset end;
  Class type;

  bool is_space() const { return type == Class::space; }
  bool is_digit() const { return type == Class::digit; }
  bool is_letter() const { return type == Class::letter || type == Class::complex_letter; }
  // Any run of these that begins with a letter or a digit is one word.
  bool is_plain() const { return type <= Class::mark; }
  bool is_in_word() const { return type <= Class::complex_letter; }
  bool is_upper() const {
    return code < 0x80 ? code >= 'A' && code <= 'Z' : u_isUUppercase(code) != 0;
  }
  // Unicode calls Georgian's letters small, but no sentence starts with another kind.
  bool is_lower() const {
    if (code < 0x80) return code >= 'a' && code <= 'z';
    return u_isULowercase(code) != 0 && (code < 0x10D0 || code > 0x10FF);
  }
  bool is_caseless() const { return is_letter() && !is_upper() && !is_lower(); }
  bool is_any_of(std::u32string_view set) const {
    return set.find(static_cast<char32_t>(code)) != std::u32string_view::npos;
  }
};

// Reads as if there were a space on either side.
class Text {
 public:
  explicit Text(std::string_view bytes) : bytes_(bytes) {}

  Offset size() const { return static_cast<Offset>(bytes_.size()); }
  std::string_view from(Offset begin) const { return bytes_.substr(begin); }
  std::string_view slice(Offset begin, Offset end) const {
    return bytes_.substr(begin, end - begin);
  }
  bool contains_space() const { return bytes_.find(' ') != std::string_view::npos; }
  // The next \n, or the text's end.
  Offset line_end(Offset begin) const {
    return static_cast<Offset>(std::min(bytes_.find('\n', begin), bytes_.size()));
  }
  // Without the white space at either end.
  std::pair<Offset, Offset> trim(Offset begin, Offset end) const {
    begin = skip(begin, [&](Character c) { return c.end <= end && c.is_space(); });
    for (Character last = before(end); end > begin && last.is_space(); last = before(end)) {
      end -= U8_LENGTH(last.code);
    }
    return {begin, end};
  }

  [[gnu::always_inline]] Character at(Offset offset) const {
    if (offset >= size()) return {' ', size(), Class::space};
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(bytes_, offset, size(), code);  // NOLINT(bugprone-inc-dec-in-conditions)
    const auto index = static_cast<std::size_t>(code);
    return {code, offset, index < common_classes.size() ? common_classes[index] : classify(code)};
  }
  Character after(Character character) const { return at(character.end); }
  Character before(Offset offset) const {
    if (offset == 0) return {' ', 0, Class::space};
    --offset;
    while (offset > 0 && U8_IS_TRAIL(bytes_[offset])) --offset;
    return at(offset);
  }

  // The end of the run of characters from `offset` that pass `test`.
  template <class Test>
  Offset skip(Offset offset, Test test) const {
    while (offset < size()) {
      const Character next = at(offset);
      if (!test(next)) break;
      offset = next.end;
    }
    return offset;
  }
  Offset skip(Offset offset, Class type) const {
    return skip(offset, [type](Character c) { return c.type == type; });
  }
  Offset skip_word(Offset offset) const {
    return skip(offset, [](Character c) { return c.is_in_word(); });
  }

 private:
  std::string_view bytes_;
};

}  // namespace tagline::tokenizer

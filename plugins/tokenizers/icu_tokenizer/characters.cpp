#include "characters.hpp"

#include <unicode/uscript.h>

namespace tagline::tokenizer {
namespace {

bool needs_dictionary(UChar32 code) {
  const auto script = u_getIntPropertyValue(code, UCHAR_SCRIPT);
  return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_HANGUL ||
         u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

Class class_by_properties(UChar32 code) {
  if (u_isUWhiteSpace(code)) return Class::space;
  if (code == U'ʼ') return Class::complex_letter;  // a letter, but also typed for an apostrophe
  if (needs_dictionary(code)) return Class::complex_letter;
  if (u_hasBinaryProperty(code, UCHAR_EXTENDED_PICTOGRAPHIC)) return Class::pictograph;
  switch (u_getIntPropertyValue(code, UCHAR_WORD_BREAK)) {
    case U_WB_ALETTER:
    case U_WB_EXTENDNUMLET:
      return Class::letter;
    case U_WB_NUMERIC:
      return Class::digit;
    case U_WB_EXTEND:
    case U_WB_FORMAT:
    case U_WB_ZWJ:
      return Class::mark;
    case U_WB_HEBREW_LETTER:
    case U_WB_KATAKANA:
      return Class::complex_letter;
    case U_WB_REGIONAL_INDICATOR:
      return Class::pictograph;
    case U_WB_MIDLETTER:
    case U_WB_MIDNUM:
    case U_WB_MIDNUMLET:
    case U_WB_SINGLE_QUOTE:
    case U_WB_DOUBLE_QUOTE:
      return Class::joiner;
    default:
      return u_isalpha(code) ? Class::complex_letter : Class::other;
  }
}

template <std::size_t Size>
std::array<Class, Size> classes_from(UChar32 code) {
  std::array<Class, Size> classes{};
  for (Class& type : classes) type = class_by_properties(code++);
  return classes;
}

// Typographic quotes and dashes, which any script may use.
constexpr UChar32 first_punctuation = 0x2000;
const auto punctuation_classes = classes_from<0x70>(first_punctuation);

}  // namespace

Class classify(UChar32 code) {
  const auto index = static_cast<std::size_t>(code - first_punctuation);
  return index < punctuation_classes.size() ? punctuation_classes[index]
                                            : class_by_properties(code);
}

const std::array<Class, 0xE00> common_classes = classes_from<0xE00>(0);

}  // namespace tagline::tokenizer

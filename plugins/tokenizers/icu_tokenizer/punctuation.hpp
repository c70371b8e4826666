// Kinds of punctuation, in any script.
#pragma once

#include "characters.hpp"

namespace tagline::tokenizer {

inline bool is_stop(Character c) {
  if (c.code < 0x80) return c.code == '.' || c.code == '?' || c.code == '!';
  return c.code == U'…' || u_hasBinaryProperty(c.code, UCHAR_S_TERM) != 0;
}

inline bool is_question_or_exclamation(Character c) { return c.is_any_of(U"?!？！؟‼⁇⁈⁉"); }

inline bool is_quote(Character c) {
  if (c.code < 0x80) return c.code == '"' || c.code == '\'';
  return u_hasBinaryProperty(c.code, UCHAR_QUOTATION_MARK) != 0;
}

inline bool is_closing_bracket(Character c) { return u_charType(c.code) == U_END_PUNCTUATION; }

inline bool is_superscript_digit(Character c) {
  return c.code >= 0x80 && c.is_any_of(U"⁰¹²³⁴⁵⁶⁷⁸⁹");
}

// What refers to a footnote.
inline bool is_note_mark(Character c) {
  return c.code >= 0x80 && (is_superscript_digit(c) || c.is_any_of(U"⁽⁾⁻†‡"));
}

// Up to XXXIX, as for rulers, centuries and sections. Larger ones look like acronyms.
inline bool is_roman_numeral(std::string_view word) {
  return word.size() <= 7 && word.find_first_not_of("IVX") == std::string_view::npos;
}

}  // namespace tagline::tokenizer

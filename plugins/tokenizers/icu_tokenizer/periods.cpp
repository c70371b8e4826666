#include "periods.hpp"

#include <unicode/uscript.h>

#include <algorithm>

#include "punctuation.hpp"

namespace tagline::tokenizer {
namespace {

// "U.S" or "Ph.D": letters in ones and twos with periods between.
bool is_dotted(Text word) {
  int letters = 0;
  int singles = 0;
  for (Character c = word.at(0); !c.is_space(); c = word.after(c)) {
    if (c.code == '.') {
      singles += letters == 1 ? 1 : 0;
      letters = 0;
    } else if (c.type != Class::mark && (c.type != Class::letter || ++letters > 2)) {
      return false;
    }
  }
  return singles > 0 || (letters == 1 && word.from(0).find('.') != std::string_view::npos);
}

bool is_lone_letter_before(Text text, Offset period) {
  const Character letter = text.before(period);
  return letter.type == Class::letter &&
         !text.before(letter.end - U8_LENGTH(letter.code)).is_in_word();
}

// A capital; a letter of an alphabet that has none; or a small one in a row, as in "z. B."
bool is_initial(Text text, Offset begin) {
  const Character letter = text.at(begin);
  if (letter.is_upper()) return true;
  if (!letter.is_lower()) {
    // In Chinese, Japanese and Korean one character is a word.
    const bool is_letter = letter.type == Class::letter ||
                           u_getIntPropertyValue(letter.code, UCHAR_SCRIPT) == USCRIPT_HEBREW;
    return is_letter && u_isalpha(letter.code) != 0;
  }
  const Character gap = text.at(letter.end + 1);
  const Character next = text.after(gap);
  if (gap.is_space() && next.type == Class::letter && text.after(next).code == '.') return true;
  return begin >= 3 && text.slice(begin - 2, begin) == ". " &&
         is_lone_letter_before(text, begin - 2);
}

std::string_view word_before(Text text, Offset begin) {
  Offset end = begin;
  while (end > 0 && text.before(end).is_space()) end -= U8_LENGTH(text.before(end).code);
  Offset start = end;
  while (start > 0 && !text.before(start).is_space()) start -= U8_LENGTH(text.before(start).code);
  return text.slice(start, end);
}

// As in "3. 5. 2020" and "2020. 05. 03."
bool is_in_date(Text text, Offset begin, Offset end, Offset next) {
  const Offset next_end = text.skip(next, Class::digit);
  if (next_end - next <= 2) return text.at(next_end).code == '.';
  const std::string_view day = word_before(text, begin);
  return end - begin <= 2 && day.size() <= 3 && day.ends_with('.') && Text(day).at(0).is_digit();
}

bool is_ordinal(Text text, Offset begin, Offset end, const Rules& rules) {
  const std::string_view number = text.slice(begin, end);
  const bool is_day_and_month = number.size() <= 5 && std::ranges::count(number, '.') == 1;
  if (number.find_first_not_of("0123456789.") != std::string_view::npos ||
      number.size() > (is_day_and_month ? 5 : 4)) {
    return false;
  }
  const Character gap = text.at(end + 1);
  if (!gap.is_space()) return rules.has_ordinal_periods && gap.is_any_of(U",-–/");
  const Offset next = text.skip(gap.end, Class::space);
  const Character first = text.at(next);
  if (first.is_digit()) return rules.has_ordinal_periods && is_in_date(text, begin, end, next);
  if (first.is_lower() || first.is_any_of(U"-–")) {
    return rules.has_ordinal_periods && (first.is_lower() || text.at(first.end + 1).is_digit());
  }
  // Before a capital, a year or a score ends its sentence, and only the neighbours tell.
  if (number.size() > 3 || !first.is_upper()) return false;
  const std::string_view word = text.slice(next, text.skip_word(next));
  if (rules.after_ordinals.contains(word)) return true;
  if (rules.openers.contains(word) || is_day_and_month) return false;
  return rules.has_ordinals_before_names ||
         rules.before_ordinals.contains(word_before(text, begin));
}

}  // namespace

std::optional<Role> role_with_period(Text text, Offset begin, Offset end, const Rules& rules) {
  const Character first = text.at(begin);
  if (first.is_digit()) {
    return is_ordinal(text, begin, end, rules) ? std::optional(Role::word) : std::nullopt;
  }
  const std::string_view word = text.slice(begin, end);
  const bool keeps = first.end == end ? is_initial(text, begin)
                                      : is_dotted(Text(word)) ||
                                            (rules.has_ordinal_periods && is_roman_numeral(word));
  return keeps ? std::optional(Role::abbreviation) : std::nullopt;
}

}  // namespace tagline::tokenizer

#include "citations.hpp"

#include "punctuation.hpp"

namespace tagline::tokenizer {
namespace {

constexpr Offset max_citation_bytes = 64;

// As "3", "3,4" and "3–5".
Offset numbers_end(Text text, Offset begin, std::u32string_view links) {
  return text.skip(begin, [&](Character c) {
    if (c.end - begin > max_citation_bytes) return false;
    const Character next = text.after(c);
    return c.is_digit() || (c.is_any_of(links) && (next.is_digit() || next.is_space()));
  });
}

Offset bracketed_end(Text text, Offset begin, bool may_hold_words) {
  const Offset inside = text.at(begin).end;
  const Offset end =
      !may_hold_words ? numbers_end(text, inside, U",;-– ") : text.skip(inside, [&](Character c) {
        return c.end - inside <= max_citation_bytes && !c.is_any_of(U"[]］】〕");
      });
  const Character close = text.at(end);
  if (end == inside || !is_closing_bracket(close)) return begin;
  const Character next = text.after(close);  // pages may follow, as in [3]:45
  return next.code == ':' && text.after(next).is_digit() ? numbers_end(text, next.end, U"-–")
                                                         : close.end;
}

// The 3 of "It grew.3 Then", which has lost its height. "No.3" and "v.2" are not such.
Offset flattened_end(Text text, Offset begin) {
  constexpr Offset letters = 4;
  if (begin <= letters || text.before(begin).code != '.') return begin;
  if (text.skip(begin - 1 - letters, [](Character c) { return c.is_lower(); }) != begin - 1) {
    return begin;
  }
  const Offset end = numbers_end(text, begin, U",-–");
  const Character next = text.at(end);
  return next.is_space() && text.after(next).is_upper() ? end : begin;
}

}  // namespace

Offset citation_end(Text text, Offset stop_end, Offset begin) {
  const Character first = text.at(begin);
  const bool is_attached = begin == stop_end;
  if (first.is_any_of(U"[［【〔")) {
    // After a space, words in brackets may begin the next sentence; so may a label in 【】.
    if (is_attached) return bracketed_end(text, begin, first.is_any_of(U"[［"));
    const bool is_on_same_line = text.slice(stop_end, begin).find('\n') == std::string_view::npos;
    return is_on_same_line ? bracketed_end(text, begin, false) : begin;
  }
  if (!is_attached) return begin;
  if (first.code == '(') return bracketed_end(text, begin, false);
  if (first.is_digit()) return flattened_end(text, begin);
  if (!is_note_mark(first)) return begin;
  return text.skip(begin, [&](Character c) {
    return is_note_mark(c) || (c.is_any_of(U",˒-–") && is_note_mark(text.after(c)));
  });
}

}  // namespace tagline::tokenizer

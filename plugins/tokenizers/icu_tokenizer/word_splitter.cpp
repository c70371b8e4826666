#include "word_splitter.hpp"

#include <algorithm>

#include "addresses.hpp"
#include "periods.hpp"
#include "punctuation.hpp"

namespace tagline::tokenizer {
namespace {

constexpr std::u32string_view hyphens = U"-‐‑";
constexpr std::u32string_view apostrophes = U"'’ʼ";
// A run of one of these is a dash, a ruled line or a Penn quote.
constexpr std::u32string_view repeatable = U"-–—=+*~#^<>/\\|$'`‘’";

// Telephone numbers and dates are one token; a range such as 1990-95 is three.
bool is_code(std::string_view number) {
  const auto groups = std::ranges::count(number, '-') + 1;
  const bool is_local_call = number.size() == 8 && number[3] == '-' && !number.ends_with("00");
  return groups > 2 || is_local_call;
}

}  // namespace

// Whether the letters [begin, end) are a token whatever else the rules say.
inline bool WordSplitter::is_bare_word(Offset begin, Offset end) const {
  const std::string_view word = text_.slice(begin, end);
  const Character next = text_.at(end);
  if (next.is_space()) return !rules_->lexicon.may_hold(word);
  // What is short, or ends in a capital, may keep a period by its form.
  const bool is_mark =
      next.code == ',' || (next.code == '.' && word.size() > 4 && !text_.before(end).is_upper());
  return is_mark && text_.after(next).is_space() && !rules_->lexicon.may_start_with(word);
}

Offset WordSplitter::split(Offset begin) {
  const Character first = text_.at(begin);
  if (first.type == Class::letter && !rules_->has_plain_enclitics) {
    // Most words are just letters before a space, a comma or a period.
    const Offset end = text_.skip(first.end, [](Character c) { return c.is_plain(); });
    if (is_bare_word(begin, end)) {
      tokens_->push_back({begin, end, Role::word});
      return end;
    }
  }
  if (const Lexicon::Entry* entry = rules_->lexicon.find(text_, begin, rules_->openers)) {
    Offset end = begin;
    for (const Offset length : entry->ends) {
      if (begin + length > end) end = add(end, begin + length, entry->role);
    }
    return end;
  }
  if (first.is_letter() || first.is_digit()) return split_word(begin);
  if (first.type == Class::pictograph && !is_stop(first)) {
    const bool is_face = first.code >= 0x2600;  // below are signs such as © and ™
    return add(begin, segmenter_->word_end(text_, begin), is_face ? Role::emoticon : Role::word);
  }
  return is_stop(first) ? split_stops(begin) : split_symbol(begin);
}

Offset WordSplitter::split_word(Offset begin) {
  if (const auto end = address_end(text_, begin, rules_->name_endings)) return add(begin, *end);
  if (const auto end = proclitic_end(begin)) return add(begin, *end);
  const Offset end = compound_end(begin);
  if (text_.at(begin).is_digit()) {
    const Offset unit = number_end(begin);
    if (unit < end && rules_->units.contains(text_.slice(unit, end))) return add(begin, unit);
  }
  if (text_.at(end).code != '.' || text_.from(end).starts_with("...")) {
    return split_clitics(begin, end);
  }
  const auto role = role_with_period(text_, begin, end, *rules_);
  if (!role) return split_clitics(begin, end);
  const Character link = text_.at(end + 1);
  if (!rules_->split_hyphens && link.is_any_of(hyphens) && text_.after(link).is_letter()) {
    return split_clitics(begin, compound_end(link.end));  // as in U.S.-led
  }
  return add(begin, end + 1, *role);
}

// The end of an elided word, such as l' or dell'.
std::optional<Offset> WordSplitter::proclitic_end(Offset begin) const {
  if (rules_->proclitics.empty() && !rules_->elides_any_word) return std::nullopt;
  const Character first = text_.at(begin);
  const Offset letters_end = text_.skip(begin, [](Character c) { return c.is_plain(); });
  const Character apostrophe = text_.at(letters_end);
  if (!apostrophe.is_any_of(apostrophes)) return std::nullopt;
  const Character next = text_.after(apostrophe);
  const Character beyond = text_.after(next);
  const bool is_name = first.end == letters_end && first.is_any_of(U"DMNOT") && next.is_upper() &&
                       beyond.is_lower();  // D'Angelo
  if (is_name || (next.code == 's' && !beyond.is_in_word())) return std::nullopt;
  const std::string_view rest = text_.from(begin);
  for (const std::string& clitic : rules_->proclitics) {
    if (clitic.front() == rest.front() && rest.starts_with(clitic))
      return begin + static_cast<Offset>(clitic.size());
  }
  const bool is_elided = rules_->elides_any_word && first.is_letter() && next.is_in_word();
  return is_elided ? std::optional(apostrophe.end) : std::nullopt;
}

Offset WordSplitter::split_clitics(Offset begin, Offset end) {
  const auto is_plain = [](Character c) { return c.is_plain(); };
  if (rules_->enclitics.empty() ||
      (!rules_->has_plain_enclitics &&
       Text(text_.slice(begin, end)).skip(0, is_plain) == end - begin)) {
    return add(begin, end);
  }
  const auto stem_end = [&](Offset word_end) {
    const std::string_view word = text_.slice(begin, word_end);
    for (const std::string& clitic : rules_->enclitics) {
      if (word.back() == clitic.back() && word.size() > clitic.size() && word.ends_with(clitic)) {
        return word_end - static_cast<Offset>(clitic.size());
      }
    }
    return word_end;
  };
  // There may be two, as in "shouldn't've".
  const Offset outer = stem_end(end);
  const Offset inner = outer < end ? stem_end(outer) : end;
  Offset done = begin;
  for (const Offset next : {inner, outer, end}) {
    if (next > done) done = add(done, next);
  }
  return done;
}

Offset WordSplitter::split_symbol(Offset begin) {
  const Character first = text_.at(begin);
  const Character second = text_.after(first);
  const Character before = text_.before(begin);
  const bool starts_word = !before.is_plain();
  if (starts_word && first.is_any_of(U"#@") && second.is_letter()) {
    const auto address =
        first.code == '@' ? address_end(text_, first.end, rules_->name_endings) : std::nullopt;
    return add(begin, address ? *address : text_.skip_word(first.end));
  }
  if ((before.is_space() || before.code == '(') && first.is_any_of(U"+-−") && second.is_digit()) {
    const std::size_t number = tokens_->size();
    const Offset end = split_word(first.end);
    (*tokens_)[number].begin = begin;  // a sign belongs to its number
    return end;
  }
  if (starts_word && first.is_any_of(apostrophes) && second.is_digit()) {
    // A year without its century, as in '90s, unless a quotation has just begun.
    const Offset digits = text_.skip(first.end, Class::digit);
    const Offset end = text_.at(digits).code == 's' ? digits + 1 : digits;
    const Character next = text_.at(end);
    if (digits == first.end + 2 && !next.is_in_word() && !next.is_any_of(apostrophes)) {
      return add(begin, end);
    }
  }
  if (is_superscript_digit(first)) {
    return add(begin, text_.skip(begin, is_superscript_digit), Role::punctuation);
  }
  if (!first.is_any_of(repeatable)) return add(begin, first.end, Role::punctuation);
  return add(begin, text_.skip(begin, [&](Character c) { return c.code == first.code; }),
             Role::punctuation);
}

Offset WordSplitter::split_stops(Offset begin) {
  const Offset end = text_.skip(begin, is_stop);
  const std::string_view stops = text_.slice(begin, end);
  if (stops == ".") {
    const Character before = text_.before(begin);
    const bool is_fraction =
        text_.at(end).is_digit() && (before.is_space() || before.is_any_of(U"$(-"));
    return is_fraction ? add(begin, number_end(end)) : add(begin, end, Role::period);
  }
  const bool is_dots = text_.skip(begin, [](Character c) { return c.is_any_of(U".…"); }) == end;
  return add(begin, end, is_dots ? Role::ellipsis : Role::stop);
}

Offset WordSplitter::add(Offset begin, Offset end, Role role) {
  end = text_.skip(end, Class::mark);
  tokens_->push_back({begin, end, role});
  return end;
}

// ICU's word, or its start if it hides a missing space, as "left.Then" and "note:Do" do.
Offset WordSplitter::part_end(Offset begin) {
  const Offset end = segmenter_->word_end(text_, begin);
  return text_.skip(text_.at(begin).end, [&](Character c) {
    if (c.end > end) return false;
    if (c.is_any_of(U":﹕：")) return segmenter_->has_colons_in_words();
    return c.code != '.' || !text_.after(c).is_upper() || !text_.after(text_.after(c)).is_lower();
  });
}

Offset WordSplitter::compound_end(Offset begin) {
  Offset part = begin;
  Offset end = part_end(part);
  if (text_.at(begin).is_digit() && text_.at(end).code == '-' && text_.before(begin).code != '-') {
    const Offset code_end = text_.skip(begin, [&](Character c) {
      return c.is_digit() || (c.code == '-' && text_.after(c).is_digit());
    });
    if (code_end > end && is_code(text_.slice(begin, code_end))) return text_.skip_word(code_end);
  }
  for (Character link = text_.at(end); links(part, link); link = text_.at(end)) {
    part = link.end;
    end = part_end(part);
  }
  return end;
}

// Digits, and what lies between them in a decimal, a time or a date.
Offset WordSplitter::number_end(Offset begin) const {
  return text_.skip(begin, [&](Character c) {
    return c.is_digit() || (c.is_any_of(U".,:/") && text_.after(c).is_digit());
  });
}

// Whether `link` joins the part that ends at it to the next.
bool WordSplitter::links(Offset part, Character link) const {
  if (link.is_space()) return false;
  const Character next = text_.after(link);
  if (!next.is_letter() && !next.is_digit()) return false;
  const std::string_view left = text_.slice(part, link.end - U8_LENGTH(link.code));
  const Character last = Text(left).before(static_cast<Offset>(left.size()));
  if (link.is_any_of(hyphens)) return !rules_->split_hyphens || rules_->prefixes.contains(left);
  if (link.code == '.') return last.is_digit() && next.is_any_of(U"ºª");
  if (link.is_any_of(U":/")) return text_.at(part).is_digit() && last.is_digit() && next.is_digit();
  return link.code == '&' && ((last.is_upper() && next.is_upper()) || left.size() == 1);
}

}  // namespace tagline::tokenizer

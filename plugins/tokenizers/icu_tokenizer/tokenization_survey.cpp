#include "tokenization_survey.hpp"

#include <algorithm>

#include "punctuation.hpp"

namespace tagline::tokenizer {
namespace {

bool is_word(Text token) {
  return token.skip(0, [](Character c) { return !c.is_letter() && !c.is_digit(); }) < token.size();
}

// What any splitter of words takes off a word. A period is not such, as abbreviations keep theirs.
bool is_separator(Character c) { return c.is_any_of(U",;:!?()[]，、；،।"); }

bool ends_in_stop(Text token) {
  Offset end = token.size();
  for (Character c = token.before(end); end > 0; c = token.before(end)) {
    if (!is_quote(c) && !is_closing_bracket(c)) return is_stop(c);
    end -= U8_LENGTH(c.code);
  }
  return false;
}

bool is_at_least(double share, std::size_t part, std::size_t whole) {
  return whole > 0 && static_cast<double>(part) >= share * static_cast<double>(whole);
}

// About half of the words of segmented Chinese have one character. A corpus with a character a line
// may still keep its numbers and Latin words whole.
bool has_character_tokens(const TokenCounts& c) {
  constexpr std::size_t min_words = 10;
  if (c.words < min_words) return false;
  return is_at_least(0.5, c.unspaced_words, c.words)
             ? is_at_least(0.97, c.single_unspaced_words, c.unspaced_words)
             : is_at_least(0.97, c.single_words, c.words);
}

// Addresses and names are nearly all capitals and numbers, and do not end as sentences do.
// In small letters, an address still has its number.
bool has_fields(const TokenCounts& c) {
  if (is_at_least(0.7, c.with_last_stop, c.sequences)) return false;
  return is_at_least(0.7, c.capitalised_words, c.words) ||
         (c.lone_marks == 0 && is_at_least(0.8, c.with_number, c.sequences));
}

bool has_whitespace_tokens(const TokenCounts& c) {
  if (has_fields(c)) return c.lone_marks <= 1 + 2 * c.attached_marks;
  return c.attached_marks >= 3 && c.attached_marks > 2 * c.lone_marks;
}

bool has_one_sequence(const TokenCounts& c, TokenUnit tokens) {
  if (tokens == TokenUnit::characters) return !is_at_least(0.2, c.with_stop, c.sequences);
  // Citations and whole documents run over many stops.
  if (c.sequences >= 5 && is_at_least(0.8, c.with_sentences, c.sequences)) return true;
  if (tokens == TokenUnit::whitespace) {
    return has_fields(c) || is_at_least(0.5, c.capitalised_words, c.words) ||
           !is_at_least(0.5, c.with_stop, c.sequences);
  }
  // A few lines of prose may lack stops by chance. Thai always does.
  constexpr std::size_t min_sequences = 20;
  if (c.sequences < min_sequences || is_at_least(0.5, c.unspaced_words, c.words)) return false;
  return has_fields(c) ? !is_at_least(0.1, c.with_last_stop, c.sequences)
                       : !is_at_least(0.02, c.with_stop, c.sequences) && c.words < 15 * c.sequences;
}

}  // namespace

void TokenizationSurvey::add(std::span<const std::string_view> tokens) {
  if (tokens.empty()) return;
  bool has_stop = false;
  bool has_number = false;
  bool is_after_stop = false;
  int inner_stops = 0;
  for (const std::string_view& bytes : tokens) {
    const Text token(bytes);
    const Character first = token.at(0);
    has_number = has_number || first.is_digit();
    if (is_after_stop && first.is_upper()) ++inner_stops;
    counts_.lone_hyphens += bytes == "-" ? 1 : 0;
    if (is_word(token)) {
      add_word(bytes, &bytes == &tokens.back());
    } else if (is_separator(first) || is_stop(first)) {
      ++counts_.lone_marks;
    }
    if (!(is_quote(first) || is_closing_bracket(first)) || is_word(token)) {
      // A short word's period may be an abbreviation's.
      is_after_stop = ends_in_stop(token) && (!is_word(token) || bytes.size() > 4);
    }
    has_stop = has_stop || is_after_stop;
  }
  ++counts_.sequences;
  counts_.with_number += has_number ? 1 : 0;
  counts_.with_stop += has_stop ? 1 : 0;
  counts_.with_last_stop += is_after_stop ? 1 : 0;
  counts_.with_sentences += inner_stops >= 2 ? 1 : 0;
}

void TokenizationSurvey::add_word(std::string_view word, bool is_last) {
  const Text text(word);
  const Character first = text.at(0);
  const Character last = text.before(text.size());
  const Character letter = text.at(text.skip(0, [](Character c) { return !c.is_in_word(); }));
  graphemes_.cut(word, offsets_);
  const bool is_single = offsets_.size() == 2;
  const auto line_break = u_getIntPropertyValue(letter.code, UCHAR_LINE_BREAK);
  const bool is_unspaced = line_break == U_LB_IDEOGRAPHIC || line_break == U_LB_COMPLEX_CONTEXT;
  const bool is_emoticon = first.is_any_of(U":;=");
  const bool has_mark = is_separator(first) || is_separator(last) || (is_last && is_stop(last));

  const auto hyphen = static_cast<Offset>(std::min(word.find('-'), word.size()));
  if (hyphen > 0 && hyphen + 1 < text.size() && text.before(hyphen).is_letter() &&
      text.at(hyphen + 1).is_letter()) {
    ++counts_.hyphenated_words;
  }
  ++counts_.words;
  counts_.words_with_marks += text.skip_word(0) < text.size() ? 1 : 0;
  counts_.capitalised_words += letter.is_upper() || letter.is_digit() ? 1 : 0;
  counts_.single_words += is_single ? 1 : 0;
  counts_.unspaced_words += is_unspaced ? 1 : 0;
  counts_.single_unspaced_words += is_unspaced && is_single ? 1 : 0;
  counts_.attached_marks += has_mark && !is_emoticon ? 1 : 0;
}

Tokenization infer_tokenization(const TokenCounts& counts) {
  Tokenization how;
  if (has_character_tokens(counts)) {
    how.tokens = TokenUnit::characters;
  } else if (has_whitespace_tokens(counts)) {
    how.tokens = TokenUnit::whitespace;
  }
  if (has_one_sequence(counts, how.tokens)) how.sequences = SequenceUnit::texts;
  return how;
}

bool infer_marks_apart(const TokenCounts& counts) {
  return counts.words_with_marks == 0 && counts.unspaced_words == 0 &&
         counts.lone_marks >= std::max<std::size_t>(10, 2 * counts.sequences);
}

// A lone hyphen may also be a dash, and a corpus that splits may still keep "e-mail".
std::optional<bool> infer_split_hyphens(const TokenCounts& counts) {
  if (counts.hyphenated_words >= 5 && counts.hyphenated_words > counts.lone_hyphens) return false;
  if (counts.lone_hyphens >= 30 && counts.hyphenated_words == 0) return true;
  return std::nullopt;
}

}  // namespace tagline::tokenizer

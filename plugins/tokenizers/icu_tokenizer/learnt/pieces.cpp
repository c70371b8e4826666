#include "pieces.hpp"

#include <tagline/text/normal_form.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::tokenizer {
namespace {

bool is_invisible(Character c) { return c.code >= 0x80 && u_charType(c.code) == U_FORMAT_CHAR; }

bool is_unspaced(Character c) {
  return c.type == Class::complex_letter &&
         text::is_written_unspaced(static_cast<char32_t>(c.code));
}

// Never inside a letter with its marks, an emoji, a number's digits or a run of letters of one
// case.
bool may_cut(Character left, Character right) {
  if (right.type == Class::mark || is_invisible(right) || left.type == Class::pictograph ||
      right.type == Class::pictograph || left.is_space() || right.is_space()) {
    return false;
  }
  if (!left.is_in_word() || !right.is_in_word() || is_unspaced(left) || is_unspaced(right))
    return true;
  return left.is_digit() != right.is_digit() || (left.is_lower() && right.is_upper());
}

bool is_address(std::string_view token) {
  return token.find("://") != std::string_view::npos || token.starts_with("www.") ||
         token.find('@', 1) != std::string_view::npos;
}

std::uint32_t shape_of(Text piece) {
  const Character first = piece.at(0);
  if (first.is_digit()) return number;
  if (first.type == Class::pictograph) return symbol;
  if (!first.is_letter()) return symbol + 1 + static_cast<std::uint32_t>(first.code);
  if (first.is_upper()) return piece.after(first).is_upper() ? capitals : capitalised;
  return first.is_lower() ? small : is_unspaced(first) ? unspaced : uncased;
}

}  // namespace

void PieceCutter::cut(std::string_view source, std::vector<Piece>& pieces) {
  const Text text(source);
  pieces.clear();
  splitter_->split(source, rules_->tokenization(), [&](std::span<Range> tokens) {
    for (const Range& token : tokens)
      add_token(text, token, &token == tokens.data() ? Break::sentence : Break::token, pieces);
  });
  // A treebank keeps every character, so the tokens take in the invisible ones beside them.
  Offset reached = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Range& bytes = pieces[i].bytes;
    while (bytes.begin > reached && is_invisible(text.before(bytes.begin)))
      bytes.begin -= U8_LENGTH(text.before(bytes.begin).code);
    const Offset next = i + 1 < pieces.size() ? pieces[i + 1].bytes.begin : text.size();
    reached = bytes.end =
        text.skip(bytes.end, [&](Character c) { return c.end <= next && is_invisible(c); });
  }
}

void PieceCutter::add_token(Text text, Range token, Break before, std::vector<Piece>& pieces) {
  Offset begin = token.begin;
  const bool is_whole = is_address(text.slice(token.begin, token.end));
  Character left = text.at(begin);
  for (Offset at = left.end; at < token.end && !is_whole;) {
    const Character right = text.at(at);
    if (may_cut(left, right)) {
      add_piece(text, {begin, at}, std::exchange(before, Break::none), pieces);
      begin = at;
    }
    at = right.end;
    if (right.type != Class::mark && !is_invisible(right)) left = right;
  }
  add_piece(text, {begin, token.end}, before, pieces);
}

void PieceCutter::add_piece(Text text, Range bytes, Break before, std::vector<Piece>& pieces) {
  const std::string_view normal = text::normal_form(text.slice(bytes.begin, bytes.end), normal_);
  text::to_lower(normal, false, lower_);
  Piece piece{.bytes = bytes,
              .form = text::hash(lower_),
              .shape = shape_of(Text(normal)),
              .by_rules = before};
  piece.size = static_cast<std::uint32_t>(
      std::ranges::count_if(normal, [](char byte) { return !U8_IS_TRAIL(byte); }));
  if (!pieces.empty()) {
    const std::string_view gap = text.slice(pieces.back().bytes.end, bytes.begin);
    piece.is_spaced = !gap.empty();
    // Training text has no line ends, so it says nothing of them; nor of what the user has asked
    // for.
    piece.is_settled =
        before == Break::sentence && (gap.find_first_of("\n\r") != std::string_view::npos ||
                                      rules_->tokenization().sequences != SequenceUnit::sentences);
  }
  pieces.push_back(piece);
}

Piece joined(std::span<const Piece> pieces) {
  Piece token = pieces.front();
  for (const Piece& piece : pieces.subspan(1)) {
    token.form = with_piece(token.form, piece);
    token.size += piece.size;
  }
  token.bytes.end = pieces.back().bytes.end;
  return token;
}

}  // namespace tagline::tokenizer

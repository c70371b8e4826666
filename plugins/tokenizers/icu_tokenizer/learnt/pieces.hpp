// A text cut at every place where a token might end, with what the rules think of each place.
#pragma once

#include <string>
#include <tagline/hash_table.hpp>
#include <vector>

#include "rule_set.hpp"

namespace tagline::tokenizer {

// What lies between two pieces.
enum class Break : std::uint8_t { none, token, sentence };

// A part of a token; or, once they are joined, a token.
struct Piece {
  Range bytes{};
  std::uint64_t form = 0;   // its hash, in lower case
  std::uint32_t shape = 0;  // a Shape, or above those a mark's own code point
  std::uint32_t size = 0;   // in code points

  // These are about the gap before it.
  bool is_spaced = false;
  bool is_settled = false;  // the rules have the last word on it
  Break by_rules = Break::none;
};

enum Shape : std::uint8_t { edge, small, capitalised, capitals, uncased, unspaced, number, symbol };

class PieceCutter {
 public:
  explicit PieceCutter(const RuleSet& rules) : rules_(&rules), splitter_(rules.make_splitter()) {}

  // Replaces `pieces`. They leave out only white space, and invisible characters that touch no
  // token.
  void cut(std::string_view text, std::vector<Piece>& pieces);

 private:
  void add_token(Text text, Range token, Break before, std::vector<Piece>& pieces);
  void add_piece(Text text, Range bytes, Break before, std::vector<Piece>& pieces);

  const RuleSet* rules_;
  std::unique_ptr<TextSplitter> splitter_;
  std::string normal_;
  std::string lower_;
};

// The key of some pieces in a row, from that of all but the last.
inline std::uint64_t with_piece(std::uint64_t key, const Piece& piece) {
  return key == 0 ? piece.form : mix(key * 3, piece.form);
}

// One token of several pieces.
Piece joined(std::span<const Piece> pieces);

}  // namespace tagline::tokenizer

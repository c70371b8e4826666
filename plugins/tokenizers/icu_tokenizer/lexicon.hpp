// Lists of words to find in raw text, however they are capitalised or encoded there.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "token.hpp"

namespace tagline::tokenizer {

// An entry as written, capitalised and in capitals; composed and decomposed; with straight and
// curly apostrophes. Listing them all spares folding the text.
std::vector<std::string> spellings_of(std::string_view entry);

// Strings that the general rules would split wrongly.
class Lexicon {
 public:
  struct Entry {
    Role role = Role::word;
    bool needs_number = false;  // as "No." does, which is otherwise a word and a period
    std::vector<Offset> ends;   // of its tokens, from its start
  };
  // By spelling.
  using Entries = std::map<std::string, Entry, std::less<>>;

  // Spaces in `tokens` mark where to split. It replaces an earlier entry with the same spelling.
  static void add(Entries& entries, std::string_view tokens, Role role, bool needs_number = false);

  Lexicon() = default;
  explicit Lexicon(const Entries& entries);

  // The longest entry at `begin` that is not just the start of a longer word, or null.
  const Entry* find(Text text, Offset begin) const;

  // False for nearly every string that is not an entry, and much quicker than `find`.
  bool may_hold(std::string_view word) const { return sketches_[sketch(word)]; }

 private:
  static std::uint16_t sketch(std::string_view word) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(word[at]); };
    return ((word.size() * 61 + byte(0)) * 61 + byte(word.size() / 2)) * 61 + byte(word.size() - 1);
  }

  std::bitset<1 << 16> sketches_;
  std::string trie_;  // an icu::BytesTrie of indices into entries_
  std::vector<Entry> entries_;
};

}  // namespace tagline::tokenizer

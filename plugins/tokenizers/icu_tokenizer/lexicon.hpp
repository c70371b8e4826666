// Lists of words to find in raw text, however they are capitalised or encoded there.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "token.hpp"

namespace tagline::tokenizer {

// An entry as written, capitalised and in capitals; composed and decomposed; with each kind
// of apostrophe. Listing them all spares folding the text.
std::vector<std::string> spellings_of(std::string_view entry);

using WordSet = std::set<std::string, std::less<>>;

// Where an entry holds. Elsewhere it is an ordinary word and a period.
enum class Condition : std::uint8_t {
  always,
  before_number,      // as "No."
  before_small,       // a small letter or a number, as "ca." is where "CA." is a state
  not_before_opener,  // as the name of a letter
  among_initials,     // as such a name that is also a common last word
};

// Strings that the general rules would split wrongly.
class Lexicon {
 public:
  struct Entry {
    Role role = Role::word;
    Condition condition = Condition::always;
    std::vector<Offset> ends;  // of its tokens, from its start
  };
  // By spelling.
  using Entries = std::map<std::string, Entry, std::less<>>;

  // Spaces in `tokens` mark where to split. It replaces an earlier entry with the same spelling.
  static void add(Entries& entries, std::string_view tokens, Role role,
                  Condition condition = Condition::always);

  Lexicon() = default;
  explicit Lexicon(const Entries& entries);

  // The longest entry at `begin` that is not just the start of a longer word, or null.
  const Entry* find(Text text, Offset begin, const WordSet& openers) const;

  // False for nearly every run of letters that is not an entry, and much quicker than `find`.
  bool may_hold(std::string_view word) const { return sketches_[sketch(word)]; }
  // The same for the letters with which an entry starts.
  bool may_start_with(std::string_view word) const { return start_sketches_[sketch(word)]; }

 private:
  template <class Test>
  const Entry* longest(Text text, Offset begin, Test test) const;
  bool holds(Condition condition, Text text, Offset begin, Offset end,
             const WordSet& openers) const;

  static std::uint16_t sketch(std::string_view word) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(word[at]); };
    return ((word.size() * 61 + byte(0)) * 61 + byte(word.size() / 2)) * 61 + byte(word.size() - 1);
  }

  std::bitset<1 << 16> sketches_;
  std::bitset<1 << 16> start_sketches_;
  std::string trie_;  // an icu::BytesTrie of indices into entries_
  std::vector<Entry> entries_;
};

}  // namespace tagline::tokenizer

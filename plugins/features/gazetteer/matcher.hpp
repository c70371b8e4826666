#pragma once

#include <cstdint>
#include <span>
#include <tagline/labels/tags.hpp>
#include <tagline/layer.hpp>
#include <vector>

#include "pieces.hpp"
#include "trie.hpp"

namespace tagline::gazetteer {

// Finds entries in one batch after another. Each thread has its own.
class Matcher {
 public:
  Matcher(const Trie& trie, std::size_t list_count, PieceSplitter splitter)
      : trie_(trie), splitter_(std::move(splitter)), list_ends_(list_count) {}

  // Does all the work on strings, once for each distinct word of a batch.
  void read(Dictionary words);

  // The matches in one sentence of that batch, by where they begin: within each list the leftmost,
  // and of those the longest. Units count from the sentence's start, and a type is a list.
  std::span<const labels::Span> match(Layer words, Indices sentence);

 private:
  struct Word {
    std::size_t first_piece = 0;
    std::size_t piece_count = 0;
    Node node = root;  // where an entry that begins with the word has got to
    std::span<const Fact> facts;
  };

  std::span<const std::uint64_t> pieces_of(const Word& word) const {
    return std::span(pieces_).subspan(word.first_piece, word.piece_count);
  }
  void match_at(Layer words, Indices sentence, std::uint32_t begin);
  void offer(labels::Span match);

  const Trie& trie_;
  PieceSplitter splitter_;
  std::vector<Word> words_;  // for each symbol
  std::vector<std::uint64_t> pieces_;
  std::vector<labels::Span> matches_;
  std::vector<std::uint32_t> list_ends_;  // where each list's last match in the sentence ends
};

}  // namespace tagline::gazetteer

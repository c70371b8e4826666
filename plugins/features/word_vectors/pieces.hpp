// Words as sequences of pieces, for tables that have no row for most whole words.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <tagline/text/word_index.hpp>
#include <vector>

namespace tagline::word_vectors {

// As in SentencePiece, a piece that begins a word begins with this.
inline constexpr std::string_view word_start = "\u2581";

class Pieces {
 public:
  using Slot = text::WordIndex::Slot;

  // Takes a table's entries, the commonest first, and sees whether they are pieces.
  class Builder {
   public:
    explicit Builder(std::string_view language) : language_(language) {}

    void add(std::string_view entry, std::uint32_t row);

    bool are_pieces() const { return 10 * word_starts_ > entries_.size(); }
    // Some tables have only a few markers, such as <S>, in upper case.
    bool are_cased() const { return 100 * cased_ > entries_.size(); }
    std::vector<Slot> slots() const;

   private:
    std::string language_;
    std::string folded_;
    std::vector<Slot> entries_;
    std::vector<Slot> folded_entries_;  // for words that are written in another case
    std::size_t word_starts_ = 0;
    std::size_t cased_ = 0;
  };

  struct Workspace {
    std::string folded;
    std::string text;
    std::vector<std::uint32_t> rows;
  };

  Pieces(std::span<const Slot> slots, bool are_cased, std::string_view language)
      : table_(slots), are_cased_(are_cased), language_(language) {}

  // The rows of its likeliest pieces, last first. Characters that no piece has are passed over.
  std::span<const std::uint32_t> split(std::string_view word, Workspace& space) const;

 private:
  HashTable<Slot> table_;
  bool are_cased_;
  std::string language_;
};

}  // namespace tagline::word_vectors

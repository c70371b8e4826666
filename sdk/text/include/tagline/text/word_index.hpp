// Numbers the words of a resource, such as clusters or vectors, in a table that a model can hold.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tagline/hash_table.hpp>
#include <vector>

namespace tagline::text {

// A word that was not entered as it is written gets the number of its case-folded form, or else of
// the first word entered that folds alike or has it as its normal form.
class WordIndex {
 public:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t number = 0;
    std::uint32_t is_used = 0;  // not read, but part of the model format
  };

  class Builder {
   public:
    explicit Builder(std::string_view language) : language_(language) {}

    // Of two words that are the same in NFC, the first counts.
    void add(std::string_view word, std::uint32_t number);
    std::vector<Slot> slots() const;

   private:
    std::string language_;
    std::vector<Slot> written_;
    std::vector<Slot> fallbacks_;
  };

  WordIndex() = default;
  // Any slots are safe, but a damaged model's may give any number.
  WordIndex(std::span<const Slot> slots, std::string_view language)
      : table_(slots), language_(language) {}

  // `buffer` is working memory.
  std::optional<std::uint32_t> find(std::string_view word, std::string& buffer) const;

 private:
  HashTable<Slot> table_;
  std::string language_;
};

}  // namespace tagline::text

// The two questions that are asked at a gap: whether a token ends there, and whether a sentence
// does. Each is a Choice between agreeing with the rules and overruling them.
#pragma once

#include <span>
#include <tagline/learn/optimise/ranker.hpp>

#include "pieces.hpp"

namespace tagline::tokenizer {

// How often training had something, by its key.
class Counts {
 public:
  struct [[gnu::packed]] Slot {
    std::uint64_t key = 0;
    std::uint32_t count = 0;
  };

  Counts() = default;
  explicit Counts(std::span<const Slot> slots) : table_(slots) {}

  std::uint32_t operator[](std::uint64_t key) const {
    const Slot* slot = table_.find(key);
    return slot != nullptr ? slot->count : 0;
  }

 private:
  HashTable<Slot> table_;
};

// The gap before pieces[at]. What is being built, a token or a sentence, began with pieces[first].
struct Gap {
  std::span<const Piece> pieces;
  std::size_t first;
  std::size_t at;

  const Piece& operator[](std::ptrdiff_t offset) const;
};

inline constexpr std::size_t overruled = 1;  // the candidate

struct Question {
  // By the rules.
  bool (*is_break)(const Gap& gap);
  // Gaps of one kind look alike. The question is put only at kinds where the rules erred in
  // training.
  std::uint64_t (*kind_of)(const Gap& gap);
  void (*describe)(const Gap& gap, const Counts& counts, learn::Choice& choice);
};
extern const Question token_question;     // of pieces
extern const Question sentence_question;  // of tokens

// The keys that one training token adds to the counts. `next` is the piece after it, if any.
void keys_of_token(std::span<const Piece> pieces, const Piece* next, bool starts_sentence,
                   std::vector<std::uint64_t>& keys);

}  // namespace tagline::tokenizer

// Keys, and a table of them that is used in place in a model file. Both are in the model format.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tagline {

// The key of a sequence, from that of its start and the hash of its last item.
constexpr std::uint64_t mix(std::uint64_t key, std::uint64_t hash) {
  key = (key ^ hash) * 0x9E3779B97F4A7C15;
  return key ^ (key >> 29);
}

// Linear probing over plain structs with a member `key`, which is a hash, or 0 in an empty slot.
// Any slots are safe to search, even those of a damaged model.
template <class Slot>
class HashTable {
 public:
  // `size` slots, which must be more than the entries. Of two with one key, the first counts.
  static std::vector<Slot> build(std::span<const Slot> entries, std::size_t size) {
    std::vector<Slot> slots(size);
    for (const Slot& entry : entries) {
      std::uint64_t at = entry.key;
      while (slots[at % size].key != 0 && slots[at % size].key != entry.key) ++at;
      if (slots[at % size].key == 0) slots[at % size] = entry;
    }
    return slots;
  }

  HashTable() = default;
  explicit HashTable(std::span<const Slot> slots) : slots_(slots) {}

  void prefetch(std::uint64_t key) const {
    if (!slots_.empty()) __builtin_prefetch(&slots_[key % slots_.size()]);
  }
  // Null if the key is absent.
  const Slot* find(std::uint64_t key) const {
    for (std::size_t step = 0; step < slots_.size(); ++step) {
      const Slot& slot = slots_[(key + step) % slots_.size()];
      if (slot.key == 0) break;
      if (slot.key == key) return &slot;
    }
    return nullptr;
  }

 private:
  std::span<const Slot> slots_;
};

}  // namespace tagline

#pragma once

#include <cstddef>
#include <cstdint>
#include <tagline/learn/math/matrix.hpp>
#include <utility>
#include <vector>

namespace tagline::learn {

// A quantised model keeps only the first bits of a key. Of the features that a model of 100,000
// lacks, one in ten million is then taken for one that it has.
inline constexpr int short_key_bits = 40;
// Stands for all keys with those bits. Its others repeat them, so that it is a hash too.
constexpr std::uint64_t short_key(std::uint64_t key) {
  return key >> (64 - short_key_bits) << (64 - short_key_bits) | key >> short_key_bits;
}

// A growing map from keys, which are hashes already, to numbers. Open addressing.
class KeyTable {
 public:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  void prefetch(std::uint64_t key) const { __builtin_prefetch(&slots_[key & mask()]); }
  std::uint32_t find(std::uint64_t key) const { return slots_[place_of(key)].number; }
  bool contains(std::uint64_t key) const { return find(key) != absent; }
  // Numbers keys from 0 in the order in which they come, and calls on_new() for each new one.
  template <class OnNew>
  std::uint32_t number(std::uint64_t key, const OnNew& on_new) {
    if (const std::uint32_t known = find(key); known != absent) return known;
    on_new();
    insert(key, size_);
    return size_ - 1;
  }
  // Enters a key that is absent.
  void insert(std::uint64_t key, std::uint32_t number) {
    slots_[place_of(key)] = {key, number};
    if (++size_ <= slots_.size() / 2) return;
    for (const Slot& slot : std::exchange(slots_, Slots(slots_.size() * 2))) {
      if (slot.number != absent) slots_[place_of(slot.key)] = slot;
    }
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t number = absent;
  };
  using Slots = std::vector<Slot, detail::RowAllocator<Slot>>;

  std::size_t mask() const { return slots_.size() - 1; }
  std::size_t place_of(std::uint64_t key) const {
    std::size_t place = key & mask();
    while (slots_[place].key != key && slots_[place].number != absent) place = (place + 1) & mask();
    return place;
  }

  Slots slots_ = Slots(128);
  std::uint32_t size_ = 0;
};

}  // namespace tagline::learn

// Rows of weights by feature key. An exact table has floats, and is used straight from the model
// file. A quantised one has short keys, and for each row a step and multiples of it that fit a
// byte.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <tagline/blob.hpp>
#include <tagline/learn/math/key_table.hpp>
#include <tagline/learn/math/matrix.hpp>
#include <vector>

namespace tagline::learn {

class Lookups;

class WeightTable {
 public:
  // Names a row. Those with many weights are stored whole, and the others as entries.
  using Row = std::uint32_t;
  static constexpr Row no_row = ~Row{0};
  static constexpr bool is_sparse(Row row) { return row >= sparse_flag; }

  class Builder;

  WeightTable() = default;
  // Every row has `width` weights, padding included.
  WeightTable(BlobReader& blob, std::size_t width);

  std::size_t width() const { return width_; }
  bool is_quantised() const { return unpacked_ != nullptr; }

  void prefetch_key(std::uint64_t key) const { index_.prefetch(key); }
  Row find(std::uint64_t key) const { return index_.find(key); }

  // out += value * the row, which is not no_row.
  void add(Row row, float value, float* out) const;

  // What `for_each` gives for a feature's key.
  std::uint64_t kept_key(std::uint64_t key) const { return is_quantised() ? short_key(key) : key; }
  // Calls visit(key, row) for each row, in the order of the keys.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Slot& slot : index_.slots) {
      if (slot.row != no_row) visit(kept_key(slot.key), Row{slot.row});
    }
  }

 private:
  friend Lookups;
  template <class Item>
  using Array = std::vector<Item, detail::RowAllocator<Item>>;

  static constexpr std::uint32_t quantised_mark = ~std::uint32_t{0};  // in place of the homes
  static constexpr int dropped_bits = 64 - short_key_bits;
  static constexpr Row sparse_flag = 1U << 31;
  static constexpr std::size_t counted_slots = 3;
  static constexpr std::uint64_t no_key = ~std::uint64_t{0};

  // Open addressing, with the keys in rising order: a search stops at the first that is not less,
  // so a key that is absent costs no more than one that is there.
  struct [[gnu::packed]] Slot {
    std::uint64_t key = no_key;
    Row row = no_row;
  };
  static std::size_t home(std::uint64_t key, std::uint64_t homes) {
    return (key >> 32) * homes >> 32;
  }
  // For keys in rising order. `next` is the slot after the last that was filled.
  static void place(Array<Slot>& slots, Slot slot, std::uint32_t homes, std::size_t& next) {
    next = std::max(next, home(slot.key, homes));
    if (next >= slots.size()) slots.resize(next + 1);
    slots[next++] = slot;
  }
  // Empty slots at the end stop every search.
  static void finish(Array<Slot>& slots, std::uint32_t homes) {
    slots.resize(std::max<std::size_t>(slots.size(), homes) + counted_slots + 1);
  }

  struct Index {
    void prefetch(std::uint64_t key) const {
      __builtin_prefetch(&slots[home(key, homes)]);
      __builtin_prefetch(&slots[home(key, homes) + counted_slots]);
    }
    Row find(std::uint64_t key) const {
      const Slot* slot = &slots[home(key, homes)];
      key &= key_mask;
      // Most searches end in the first few slots, which are counted with no branch to mispredict.
      std::size_t less = 0;
      for (std::size_t i = 0; i < counted_slots; ++i) less += slot[i].key < key ? 1 : 0;
      for (slot += less; slot->key < key;) ++slot;
      return slot->row | -static_cast<Row>(slot->key != key);
    }

    std::uint32_t homes = 0;
    std::span<const Slot> slots;
    std::uint64_t key_mask = no_key;
  };

  // A weight with 16 significant bits. The float's last byte holds, in their place, twice the
  // distance from the column before, plus 1 in the last entry of a row.
  struct Entry {
    static constexpr std::uint32_t max_gap = 127;
    static Entry of(float weight, std::uint32_t gap) {
      return {((std::bit_cast<std::uint32_t>(weight) + 0x80) & ~0xFFU) | gap * 2};
    }
    static void append(float weight, std::size_t gap, Array<Entry>& entries) {
      for (; gap > max_gap; gap -= max_gap) entries.push_back(of(0, max_gap));
      entries.push_back(of(weight, static_cast<std::uint32_t>(gap)));
    }
    void end_row() { ++bits; }
    float weight() const { return std::bit_cast<float>(bits & ~0xFFU); }
    std::uint32_t gap() const { return (bits & 0xFF) / 2; }
    bool is_last() const { return bits % 2 == 1; }

    std::uint32_t bits;
  };

  template <class Visit>
  void for_each_entry(Row row, const Visit& visit) const {
    std::size_t column = 0;
    for (const Entry* next = &entries_[row - sparse_flag];;) {
      const Entry entry = *next++;
      visit(column += entry.gap(), entry.weight());
      if (entry.is_last()) return;
    }
  }

  struct Unpacked {
    Array<Slot> slots;
    Array<std::int8_t> bytes;
    Array<Entry> entries;
  };
  void unpack(BlobReader& blob);

  std::size_t width_ = 0;
  Index index_;
  std::span<const float> dense_;
  std::span<const std::int8_t> bytes_;  // a dense row's multiples, then its step as a float
  std::size_t stride_ = 0;              // of those rows
  std::span<const Entry> entries_;
  std::shared_ptr<const Unpacked> unpacked_;
};

class WeightTable::Builder {
 public:
  explicit Builder(bool quantises = false) : quantises_(quantises) {}

  // Leaves out a row of zeros, and returns whether it kept it. If it quantises, the row's step is a
  // power of two, and at least `least_step`.
  bool add(std::uint64_t key, std::span<const float> weights, float least_step = 0);
  void save(BlobWriter& blob);

 private:
  struct QuantisedRow {
    std::uint64_t key;  // its first bits
    std::size_t first;  // of its multiples
    std::size_t count;
    int exponent;
  };
  struct Multiple {
    std::uint32_t gap;  // the columns skipped before it
    int value;
  };
  bool add_quantised(std::uint64_t key, std::span<const float> weights, float least_step);
  void save_quantised(BlobWriter& blob);

  bool quantises_;
  std::vector<Slot> rows_;
  std::vector<float> dense_;
  Array<Entry> entries_;
  KeyTable short_keys_;
  std::vector<QuantisedRow> quantised_;
  std::vector<Multiple> multiples_;
};

}  // namespace tagline::learn

// Rows of weights by feature key, used straight from the model file.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <tagline/blob.hpp>
#include <tagline/learn/math/matrix.hpp>
#include <vector>

namespace tagline::learn {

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

  void prefetch_key(std::uint64_t key) const {
    __builtin_prefetch(&slots_[home(key, homes_)]);
    __builtin_prefetch(&slots_[home(key, homes_) + counted_slots]);
  }
  Row find(std::uint64_t key) const {
    const Slot* slot = &slots_[home(key, homes_)];
    // Most searches end in the first few slots, which are counted with no branch to mispredict.
    std::size_t less = 0;
    for (std::size_t i = 0; i < counted_slots; ++i) less += slot[i].key < key ? 1 : 0;
    for (slot += less; slot->key < key;) ++slot;
    return slot->row | -static_cast<Row>(slot->key != key);
  }
  // Where the row lies, for prefetching it. For a dense row, its weights.
  const float* dense(Row row) const { return &dense_[row * width_]; }
  const void* sparse(Row row) const { return &entries_[row - sparse_flag]; }

  // out += value * the row, which is not no_row.
  void add(Row row, float value, float* out) const;
  // Likewise for a sparse row, with each term rounded to the quantum.
  void add_sparse(Row row, float value, float* out) const {
    for_each_entry(row, [&](std::size_t column, float weight) {
      out[column] += value * weight + quantum_rounder - quantum_rounder;
    });
  }

  // Calls visit(key, row) for each row, in the order of the keys.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Slot& slot : slots_) {
      if (slot.row != no_row) visit(std::uint64_t{slot.key}, Row{slot.row});
    }
  }

 private:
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

  // A weight with 16 significant bits. The float's last byte holds, in their place, twice the
  // distance from the column before, plus 1 in the last entry of a row.
  struct Entry {
    static constexpr std::uint32_t max_gap = 127;
    static Entry of(float weight, std::uint32_t gap) {
      return {((std::bit_cast<std::uint32_t>(weight) + 0x80) & ~0xFFU) | gap * 2};
    }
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

  std::size_t width_ = 0;
  std::uint32_t homes_ = 0;
  std::span<const Slot> slots_;
  std::span<const float> dense_;
  std::span<const Entry> entries_;
};

class WeightTable::Builder {
 public:
  // Leaves out a row of zeros, and returns whether it kept it.
  bool add(std::uint64_t key, std::span<const float> weights);
  void save(BlobWriter& blob);

 private:
  std::vector<Slot> rows_;
  std::vector<float> dense_;
  std::vector<Entry> entries_;
};

}  // namespace tagline::learn

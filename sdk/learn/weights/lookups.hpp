#pragma once

#include <cstdint>
#include <span>
#include <tagline/learn/weights/weight_table.hpp>
#include <vector>

#include "math/kernels.hpp"

namespace tagline::learn {

// Adds the weights of many features at once, in three sweeps, each of which has the memory for the
// next fetched: the slots of the keys, then their rows, then the sums.
class Lookups {
 public:
  explicit Lookups(const WeightTable& table) : table_(table), index_(table.index_) {}

  // Asks for sum += value * the key's row.
  void ask(std::uint64_t key, float value, float* sum) { enter(*room_for(1), key, value, sum); }
  // Likewise for keys whose values are 1, and whose sums lie `step` apart.
  void ask_each(std::span<const std::uint64_t> keys, float* sum, std::size_t step) {
    Lookup* lookup = room_for(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) enter(lookup[i], keys[i], 1, sum + i * step);
  }

  void finish() {
    if (count_ == 0) return;
    const WeightTable::Index index = index_;  // which the stores below cannot be feared to change
    // Which list a row joins cannot be predicted, so it is written to both and counted in one.
    std::uint32_t* dense = dense_.data();
    std::uint32_t* sparse = sparse_.data();
    Lookup* asked = asked_.data();
    for (Lookup& lookup : std::span(asked, count_)) lookup.row = index.find(lookup.key);
    for (const auto i : Indices(0, std::exchange(count_, 0))) {
      const WeightTable::Row row = asked[i].row;
      *dense = *sparse = i;
      dense += static_cast<std::size_t>(!WeightTable::is_sparse(row));
      sparse += static_cast<std::size_t>(WeightTable::is_sparse(row)) -
                static_cast<std::size_t>(row == WeightTable::no_row);
    }
    for (const auto i : std::span(sparse_.data(), sparse))
      __builtin_prefetch(&table_.entries_[asked[i].row - WeightTable::sparse_flag]);
    if (table_.is_quantised()) {
      add_dense({dense_.data(), dense}, table_.bytes_.data(), table_.stride_, byte_additions_,
                kernels().add_each_of_bytes);
    } else {
      add_dense({dense_.data(), dense}, table_.dense_.data(), table_.width(), additions_,
                kernels().add_each);
    }
    for (const auto i : std::span(sparse_.data(), sparse)) {
      table_.for_each_entry(asked[i].row, [lookup = asked[i]](std::size_t column, float weight) {
        lookup.sum[column] += lookup.value * weight + quantum_rounder - quantum_rounder;
      });
    }
  }

 private:
  struct Lookup {
    std::uint64_t key;
    float* sum;
    float value;
    WeightTable::Row row;
  };

  void add_dense(std::span<const std::uint32_t> places, const auto* rows, std::size_t stride,
                 auto& additions, auto kernel) const {
    if (additions.size() < places.size()) additions.resize(asked_.size());
    auto* addition = additions.data();
    for (const auto i : places) {
      *addition = {asked_[i].sum, rows + asked_[i].row * stride, asked_[i].value};
      __builtin_prefetch(addition++->in);
    }
    kernel(additions.data(), places.size(), table_.width());
  }

  Lookup* room_for(std::size_t more) {
    if (count_ + more > asked_.size()) grow(2 * (count_ + more));
    return &asked_[std::exchange(count_, count_ + more)];
  }
  [[gnu::noinline]] void grow(std::size_t size) {
    asked_.resize(size);
    dense_.resize(size);
    sparse_.resize(size);
  }
  void enter(Lookup& lookup, std::uint64_t key, float value, float* sum) const {
    index_.prefetch(key);
    lookup.key = key;
    lookup.sum = sum;
    lookup.value = value;
  }

  const WeightTable& table_;
  WeightTable::Index index_;
  std::uint32_t count_ = 0;
  std::vector<Lookup> asked_;
  std::vector<std::uint32_t> dense_;  // these two are places in `asked_`
  std::vector<std::uint32_t> sparse_;
  std::vector<Addition> additions_;
  std::vector<ByteAddition> byte_additions_;
};

}  // namespace tagline::learn

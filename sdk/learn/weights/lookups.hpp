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
  explicit Lookups(const WeightTable& table) : table_(table) {}

  // Asks for sum += value * the key's row.
  void ask(std::uint64_t key, float value, float* sum) { enter(*room_for(1), key, value, sum); }
  // Likewise for keys whose values are 1, and whose sums lie `step` apart.
  void ask_each(std::span<const std::uint64_t> keys, float* sum, std::size_t step) {
    Lookup* lookup = room_for(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) enter(lookup[i], keys[i], 1, sum + i * step);
  }

  void finish() {
    if (count_ == 0) return;
    const WeightTable table = table_;  // a copy, which the stores below cannot be feared to change
    // Which list a row joins cannot be predicted, so it is written to both and counted in one.
    std::uint32_t* dense = dense_.data();
    std::uint32_t* sparse = sparse_.data();
    Lookup* asked = asked_.data();
    for (Lookup& lookup : std::span(asked, count_)) lookup.row = table.find(lookup.key);
    for (const auto i : Indices(0, std::exchange(count_, 0))) {
      const WeightTable::Row row = asked[i].row;
      *dense = *sparse = i;
      dense += static_cast<std::size_t>(!WeightTable::is_sparse(row));
      sparse += static_cast<std::size_t>(WeightTable::is_sparse(row)) -
                static_cast<std::size_t>(row == WeightTable::no_row);
    }

    for (const auto i : std::span(sparse_.data(), sparse)) {
      __builtin_prefetch(table.sparse(asked[i].row));
    }
    Addition* addition = additions_.data();
    for (const auto i : std::span(dense_.data(), dense)) {
      *addition++ = {asked[i].sum, table.dense(asked[i].row), asked[i].value};
    }
    kernels().add_each(additions_.data(), addition - additions_.data(), table.width());
    for (const auto i : std::span(sparse_.data(), sparse)) {
      table.add_sparse(asked[i].row, asked[i].value, asked[i].sum);
    }
  }

 private:
  struct Lookup {
    std::uint64_t key;
    float* sum;
    float value;
    WeightTable::Row row;
  };

  Lookup* room_for(std::size_t more) {
    if (count_ + more > asked_.size()) grow(2 * (count_ + more));
    return &asked_[std::exchange(count_, count_ + more)];
  }
  [[gnu::noinline]] void grow(std::size_t size) {
    asked_.resize(size);
    dense_.resize(size);
    sparse_.resize(size);
    additions_.resize(size);
  }
  void enter(Lookup& lookup, std::uint64_t key, float value, float* sum) const {
    table_.prefetch_key(key);
    lookup.key = key;
    lookup.sum = sum;
    lookup.value = value;
  }

  const WeightTable& table_;
  std::uint32_t count_ = 0;
  std::vector<Lookup> asked_;
  std::vector<std::uint32_t> dense_;  // these two are places in `asked_`
  std::vector<std::uint32_t> sparse_;
  std::vector<Addition> additions_;
};

}  // namespace tagline::learn

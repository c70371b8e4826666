#pragma once

#include <algorithm>
#include <cmath>
#include <tagline/learn/math/key_table.hpp>
#include <tagline/learn/weights/weight_table.hpp>
#include <vector>

namespace tagline::learn {

// Weights or counts by key while they are learnt, to be saved as a WeightTable. Memory grows with
// the cells that have been touched, and not with rows times columns.
template <class Value>
class SparseRows {
 public:
  std::size_t size() const { return rows_.size(); }
  void prefetch_key(std::uint64_t key) const { numbers_.prefetch(key); }
  std::uint32_t find(std::uint64_t key) const { return numbers_.find(key); }
  // These two make what is not yet there.
  std::uint32_t row_of(std::uint64_t key) {
    return numbers_.number(key, [&] { rows_.push_back({key, {}}); });
  }
  Value& at(std::uint32_t row, std::uint32_t column) {
    std::vector<Cell>& cells = rows_[row].cells;
    const auto place = std::ranges::lower_bound(cells, column, {}, &Cell::column);
    if (place != cells.end() && place->column == column) return place->value;
    return cells.insert(place, {column, 0})->value;
  }

  // out += factor * the row.
  void add(std::uint32_t row, float factor, float* out) const {
    for (const Cell cell : rows_[row].cells) out[cell.column] += factor * cell.value;
  }

  // Leaves out the values that, times `factor`, are smaller than `prune`.
  void save(std::size_t columns, float prune, BlobWriter& blob, float factor = 1,
            bool quantises = false) const {
    WeightTable::Builder table(quantises);
    std::vector<float> dense(padded(columns));
    for (const auto& [key, cells] : rows_) {
      bool is_kept = false;
      for (const Cell cell : cells) {
        if (std::abs(factor * cell.value) < prune) continue;
        dense[cell.column] = factor * static_cast<float>(cell.value);
        is_kept = true;
      }
      if (is_kept) table.add(key, dense, prune);
      for (const Cell cell : cells) dense[cell.column] = 0;
    }
    table.save(blob);
  }

 private:
  struct Cell {
    std::uint32_t column;
    Value value;
  };
  struct Row {
    std::uint64_t key;
    std::vector<Cell> cells;  // by column
  };

  KeyTable numbers_;
  std::vector<Row> rows_;
};

}  // namespace tagline::learn

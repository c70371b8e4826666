// With many columns, most rows are of features too rare to fill them. While a model trains, each of
// those has a weight only in the columns that it was seen with.
#pragma once

#include <tagline/learn/features/examples.hpp>

namespace tagline::learn {

class RareRows {
 public:
  // For the rows from Examples::first_rare_row on, all zero. `gold` has each unit's columns.
  RareRows(const Examples& examples, const RowLists& gold);

  std::size_t first_row() const { return first_row_; }
  // out += factor * the row.
  void add(std::uint32_t row, float factor, float* out) const {
    for (const Cell& cell : cells_of(row)) out[cell.column] += factor * cell.weight;
  }
  // The row += factor * slope, in its own columns.
  void step(std::uint32_t row, float factor, const float* slope) {
    for (std::size_t i = starts_[row - first_row_]; i < starts_[row - first_row_ + 1]; ++i)
      cells_[i].weight += factor * slope[cells_[i].column];
  }
  void scale(float factor) {
    for (Cell& cell : cells_) cell.weight *= factor;
  }

 private:
  struct Cell {
    std::uint32_t column;
    float weight;
  };
  std::span<const Cell> cells_of(std::uint32_t row) const {
    return {cells_.data() + starts_[row - first_row_],
            cells_.data() + starts_[row - first_row_ + 1]};
  }

  std::size_t first_row_;
  std::vector<std::size_t> starts_;
  std::vector<Cell> cells_;
};

}  // namespace tagline::learn

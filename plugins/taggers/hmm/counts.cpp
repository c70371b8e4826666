#include "counts.hpp"

#include <algorithm>
#include <numeric>

namespace tagline::hmm {

using learn::KeyTable;
using learn::WeightTable;

void Tally::add(std::uint64_t key, std::uint32_t column, double count) {
  if (row_numbers_.find(key) == KeyTable::absent) {
    row_numbers_.insert(key, static_cast<std::uint32_t>(rows_.size()));
    rows_.push_back({key, 0, KeyTable::absent});
  }
  Row& row = rows_[row_numbers_.find(key)];
  const std::uint64_t cell = join(key, column);
  if (cell_numbers_.find(cell) == KeyTable::absent) {
    cells_.push_back({0, column, row.last_cell});
    row.last_cell = static_cast<std::uint32_t>(cells_.size() - 1);
    cell_numbers_.insert(cell, row.last_cell);
  }
  row.total += count;
  cells_[cell_numbers_.find(cell)].count += count;
}

double Tally::count(std::uint64_t key, std::uint32_t column) const {
  return cells_[cell_numbers_.find(join(key, column))].count;
}

void Tally::save(std::size_t columns, BlobWriter& blob) const {
  WeightTable::Builder table;
  std::vector<float> counts;
  for (const Row& row : rows_) {
    counts.assign(learn::padded(columns), 0);
    for (auto at = row.last_cell; at != KeyTable::absent; at = cells_[at].previous) {
      counts[cells_[at].column] = static_cast<float>(cells_[at].count);
    }
    table.add(row.key, counts);
  }
  table.save(blob);
}

float Counts::read(std::uint64_t key, std::span<float> out) const {
  std::ranges::fill(out, 0);
  const WeightTable::Row row = table_.find(key);
  if (row == WeightTable::no_row) return 0;
  table_.add(row, 1, out.data());
  return std::reduce(out.begin(), out.end());
}

}  // namespace tagline::hmm

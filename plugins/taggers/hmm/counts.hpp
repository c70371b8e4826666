// Sparse tables of counts: a row for each key, which is a hash, and a column for each outcome.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/blob.hpp>
#include <tagline/learn/math/key_table.hpp>
#include <tagline/learn/weights/weight_table.hpp>
#include <vector>

namespace tagline::hmm {

// The key of a pair. It is part of the model format.
constexpr std::uint64_t join(std::uint64_t key, std::uint64_t part) {
  key = (key + part + 1) * 0xD6E8FEB86659FD93;
  return key ^ (key >> 32);
}

// While training. Memory grows with the cells that are not zero.
class Tally {
 public:
  void add(std::uint64_t key, std::uint32_t column, double count = 1);
  // Of a cell that has been added to.
  double count(std::uint64_t key, std::uint32_t column) const;
  double total(std::uint64_t key) const { return rows_[row_numbers_.find(key)].total; }
  void save(std::size_t columns, BlobWriter& blob) const;

 private:
  struct Row {
    std::uint64_t key;
    double total;
    std::uint32_t last_cell;
  };
  struct Cell {
    double count;
    std::uint32_t column;
    std::uint32_t previous;  // in the same row
  };

  learn::KeyTable row_numbers_;
  learn::KeyTable cell_numbers_;
  std::vector<Row> rows_;
  std::vector<Cell> cells_;
};

// A saved Tally, used straight from the model file.
class Counts {
 public:
  Counts(BlobReader& blob, std::size_t columns) : table_(blob, learn::padded(columns)) {}

  bool has(std::uint64_t key) const { return table_.find(key) != learn::WeightTable::no_row; }
  // Fills `out`, a whole row of a Matrix, and returns its sum: 0 for a key that was never counted.
  float read(std::uint64_t key, std::span<float> out) const;

 private:
  learn::WeightTable table_;
};

// Keeps logarithms finite, even those of a damaged model.
constexpr float bounded(float probability) {
  constexpr float floor = 1e-30F;
  return probability > floor ? (probability < 1 ? probability : 1) : floor;
}

}  // namespace tagline::hmm

// Sparse tables of counts: a row for each key, which is a hash, and a column for each outcome.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <tagline/blob.hpp>
#include <tagline/learn/weights/sparse_rows.hpp>

namespace tagline::hmm {

// The key of a pair. It is part of the model format.
constexpr std::uint64_t join(std::uint64_t key, std::uint64_t part) {
  key = (key + part + 1) * 0xD6E8FEB86659FD93;
  return key ^ (key >> 32);
}

// While training.
using Tally = learn::SparseRows<double>;

// A saved Tally, used straight from the model file.
class Counts {
 public:
  Counts(BlobReader& blob, std::size_t columns) : table_(blob, learn::padded(columns)) {}

  bool has(std::uint64_t key) const { return table_.find(key) != learn::WeightTable::no_row; }
  // Fills `out`, a whole row of a Matrix, and returns its sum: 0 for a key that was never counted.
  float read(std::uint64_t key, std::span<float> out) const {
    std::ranges::fill(out, 0);
    const learn::WeightTable::Row row = table_.find(key);
    if (row == learn::WeightTable::no_row) return 0;
    table_.add(row, 1, out.data());
    return std::reduce(out.begin(), out.end());
  }

 private:
  learn::WeightTable table_;
};

// Keeps logarithms finite, even those of a damaged model.
constexpr float bounded(float probability) {
  constexpr float floor = 1e-30F;
  return probability > floor ? (probability < 1 ? probability : 1) : floor;
}

}  // namespace tagline::hmm

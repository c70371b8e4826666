// Rows of scores, one column for each label.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

namespace tagline::learn {

// The score of what cannot happen. It is finite, so that sums and differences stay numbers.
inline constexpr float forbidden = -1e30F;
constexpr bool is_possible(double score) { return score > forbidden / 2; }

// Multiples of this add up without rounding while their sum is below 1024. Each term of a score is
// rounded to one, so the score has the same bits in whatever order, and through whatever cache, it
// was summed.
inline constexpr float quantum = 1.0F / (1 << 14);
// Adding this and taking it away again does that rounding.
inline constexpr float quantum_rounder = quantum * (3 << 22);

// Rows are padded to a whole number of vectors.
constexpr std::size_t padded(std::size_t columns) { return (columns + 7) / 8 * 8; }

// Throws an Error with the size and the `remedy` if `bytes` is more than half the machine's memory.
void require_memory(double bytes, std::string_view purpose, std::string_view remedy);

namespace detail {

// On a cache line; on a huge page if large, since weights are read at random.
void* allocate_rows(std::size_t bytes);

template <class T>
struct RowAllocator {
  using value_type = T;
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_rows(count * sizeof(T))); }
  void deallocate(T* rows, std::size_t /*count*/) { std::free(rows); }
  bool operator==(const RowAllocator&) const = default;
};

}  // namespace detail

class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns) { reset(rows, columns); }

  // All zero. Memory is kept for reuse.
  void reset(std::size_t rows, std::size_t columns) {
    columns_ = columns;
    cells_.clear();
    resize(rows);
  }
  // Keeps the first rows; new ones are zero.
  void resize(std::size_t rows) {
    rows_ = rows;
    cells_.resize(rows * stride());
  }
  void reserve(std::size_t rows) { cells_.reserve(rows * stride()); }

  bool empty() const { return rows_ == 0; }
  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t stride() const { return padded(columns_); }

  std::span<float> operator[](std::size_t row) { return {data(row), columns_}; }
  std::span<const float> operator[](std::size_t row) const { return {data(row), columns_}; }
  float* data(std::size_t row = 0) { return cells_.data() + row * stride(); }
  const float* data(std::size_t row = 0) const { return cells_.data() + row * stride(); }
  // With the padding.
  std::span<float> cells() { return cells_; }
  std::span<const float> cells() const { return cells_; }

  // Adds factor * the first rows of `other`, which has as many columns and at least as many rows.
  void add(const Matrix& other, float factor = 1);

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<float, detail::RowAllocator<float>> cells_;
};

// These two are vectorised, so their arguments are whole rows of a Matrix.

// row += factor * other.
void add(std::span<float> row, std::span<const float> other, float factor = 1);
// Turns scores into probabilities, and returns the log of the sum of their exponentials.
float softmax(std::span<float> row);

}  // namespace tagline::learn

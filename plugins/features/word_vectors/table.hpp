#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tagline::word_vectors {

// Directions, at a byte a number. Lengths are dropped: they tell of a word's frequency more than
// of its meaning.
struct Table {
  std::size_t dimensions = 0;
  std::vector<std::int8_t> numbers;

  std::size_t size() const { return numbers.size() / dimensions; }
  std::span<const std::int8_t> operator[](std::size_t row) const {
    return std::span(numbers).subspan(row * dimensions, dimensions);
  }
  void add(std::span<const float> vector);
};

// What scales a row to length 1; or 0 for a row of zeros, which has no direction.
float unit_scale(std::span<const std::int8_t> row);

// The rows, centred and projected on their first principal axes. Rows of zeros stay so.
Table principal_components(const Table& table, std::size_t count, std::uint64_t seed);

}  // namespace tagline::word_vectors

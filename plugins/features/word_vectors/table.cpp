#include "table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace tagline::word_vectors {
namespace {

using Vector = std::vector<float>;
using Vectors = std::vector<Vector>;

// Files begin with the commonest words, which the axes should suit.
constexpr std::size_t max_samples = 50'000;

void add_to(Vector& sum, const Vector& vector, float factor) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * vector[i];
}

float dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

Vector weighted_sum(const Vectors& vectors, const Vector& weights) {
  Vector sum(vectors[0].size());
  for (std::size_t i = 0; i < vectors.size(); ++i) add_to(sum, vectors[i], weights[i]);
  return sum;
}

// The row's unit vector less `centre`.
Vector centred(std::span<const std::int8_t> row, const Vector& centre) {
  const float scale = unit_scale(row);
  Vector vector(row.size());
  if (scale == 0) return vector;
  for (std::size_t i = 0; i < row.size(); ++i) {
    vector[i] = scale * static_cast<float>(row[i]) - centre[i];
  }
  return vector;
}

// Orthogonal iteration: multiply by the matrix, then make orthonormal again. An axis along which
// nothing varies becomes zero.
Vectors leading_eigenvectors(const Vectors& symmetric, std::size_t count, std::uint64_t seed) {
  constexpr int iterations = 50;
  constexpr float rounding = 1e-6F;
  std::mt19937_64 random(seed);
  Vectors axes(count, Vector(symmetric.size()));
  for (Vector& axis : axes)
    std::ranges::generate(axis, [&] { return static_cast<float>(random() % 201) / 100 - 1; });
  for (int iteration = 0; iteration < iterations; ++iteration) {
    for (std::size_t k = 0; k < count; ++k) {
      Vector& axis = axes[k] = weighted_sum(symmetric, axes[k]);
      for (std::size_t j = 0; j < k; ++j) add_to(axis, axes[j], -dot(axis, axes[j]));
      const float length = std::sqrt(dot(axis, axis));
      for (float& value : axis) value = length > rounding ? value / length : 0;
    }
  }
  return axes;
}

}  // namespace

// The largest number becomes 127 or -127.
void Table::add(std::span<const float> vector) {
  double largest = std::numeric_limits<float>::min();
  for (const double value : vector) largest = std::max(largest, std::abs(value));
  dimensions = vector.size();
  for (const float value : vector) {
    numbers.push_back(static_cast<std::int8_t>(std::lrint(value * (127 / largest))));
  }
}

float unit_scale(std::span<const std::int8_t> row) {
  // 32 bits vectorise well, and are enough for any row that training writes.
  const auto square = std::inner_product(row.begin(), row.end(), row.begin(), std::uint32_t{0});
  return square > 0 ? static_cast<float>(1 / std::sqrt(square)) : 0;
}

Table principal_components(const Table& table, std::size_t count, std::uint64_t seed) {
  const std::size_t samples = std::min(table.size(), max_samples);
  const float share = 1 / static_cast<float>(samples);
  const Vector origin(table.dimensions);
  Vector mean = origin;
  for (std::size_t row = 0; row < samples; ++row) add_to(mean, centred(table[row], origin), share);
  Vectors covariance(table.dimensions, origin);
  for (std::size_t row = 0; row < samples; ++row) {
    const Vector vector = centred(table[row], mean);
    for (std::size_t i = 0; i < vector.size(); ++i)
      add_to(covariance[i], vector, share * vector[i]);
  }

  Vectors images(table.dimensions);  // of each old axis, in the new ones
  for (const Vector& axis : leading_eigenvectors(covariance, count, seed)) {
    for (std::size_t i = 0; i < axis.size(); ++i) images[i].push_back(axis[i]);
  }
  Table projected;
  for (std::size_t row = 0; row < table.size(); ++row) {
    projected.add(weighted_sum(images, centred(table[row], mean)));
  }
  return projected;
}

}  // namespace tagline::word_vectors

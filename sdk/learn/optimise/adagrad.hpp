// The steps of the online trainers.
#pragma once

#include <algorithm>
#include <cmath>
#include <tagline/learn/optimise/trainers.hpp>

#include "math/kernels.hpp"

namespace tagline::learn {

// These were chosen on held-out chunking, POS and NER data, from 500 to 12,000 sentences. The rate
// falls in a line to 0, which settles the weights as averaging would, with no second copy of them.
inline constexpr float first_rate = 0.5F;
// Keeps a rare feature's step in proportion to its gradient, so its weights mostly stay negligible.
inline constexpr float first_squares = 1;
// Most tokens are soon labelled with confidence, and are not worth a step.
inline constexpr float min_square = 1e-3F;

// AdaGrad with one sum of squares for each row, which halves the memory that a step touches:
//   squares[row] += |gradient[row]|^2
//   weights[row] -= rate * gradient[row] / sqrt(squares[row])
// A feature with large values is stepped as if they had been scaled down to 1.
class AdaGrad {
 public:
  void set_row_count(std::size_t rows) { squares_.resize(rows, first_squares); }
  void set_progress(double done, float speed = 1) {
    rate_ = speed * first_rate * static_cast<float>(1 - done);
  }
  double rate(std::size_t row, double magnitude) const {
    return rate_ / (magnitude * magnitude * std::sqrt(squares_[row]));
  }

  // The multiple of a slope, whose squared norm is `square`, to add to each of the rows.
  template <class Magnitude>
  const float* factors(float square, std::span<const std::uint32_t> rows, const float* values,
                       const Magnitude& magnitude) {
    factors_.resize(rows.size());
    if (values == nullptr) {
      // Apart, so that the first loop's loads overlap, and the second is vectorised.
      for (std::size_t i = 0; i < rows.size(); ++i) factors_[i] = squares_[rows[i]] += square;
      for (const float rate = rate_; float& factor : factors_) factor = -rate / std::sqrt(factor);
      return factors_.data();
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float shrink = 1 / magnitude(rows[i]);
      const float value = values[i] * shrink;
      squares_[rows[i]] += square * value * value;
      factors_[i] = -rate_ * value * shrink / std::sqrt(squares_[rows[i]]);
    }
    return factors_.data();
  }

  // The same for a vector's rows, which are consecutive. `shrinks` are 1 / their magnitudes.
  void factors(float square, std::uint32_t first_row, std::span<const float> shrinks,
               const float* __restrict values, float* __restrict out) {
    float* __restrict const squares = &squares_[first_row];
    const float rate = rate_;
    for (std::size_t i = 0; i < shrinks.size(); ++i) {
      const float value = values[i] * shrinks[i];
      squares[i] += square * value * value;
      out[i] = -rate * value * shrinks[i] / std::sqrt(squares[i]);
    }
  }

 private:
  std::vector<float, detail::RowAllocator<float>> squares_;
  float rate_ = 0;
  std::vector<float> factors_;
};

// Steps sparse rows, in the columns whose slope matters: only those get a weight. slope[i] is that
// of column_of(i).
template <class ColumnOf>
void step_sparse(std::span<const std::uint32_t> rows, const float* values,
                 std::span<const float> slope, const ColumnOf& column_of, AdaGrad& optimiser,
                 SparseRows<float>& weights) {
  constexpr float min_slope = 0.01F;
  float square = 0;
  kernels().dot_each(&square, slope.data(), slope.data(), 1, padded(slope.size()));
  if (!(square > min_square)) return;
  const float* steps = optimiser.factors(square, rows, values, [](auto /*row*/) { return 1.0F; });
  for (std::uint32_t slot = 0; slot < slope.size(); ++slot) {
    if (std::abs(slope[slot]) < min_slope) continue;
    for (std::size_t i = 0; i < rows.size(); ++i)
      weights.at(rows[i], column_of(slot)) += steps[i] * slope[slot];
  }
}

// Steps rows that have a weight for every label.
class DenseUpdater : public AdaGrad {
 public:
  // With no `examples`, each row is of a vector whose numbers are of the order of 1.
  DenseUpdater(const Examples* examples, const Objective& objective, Matrix& weights)
      : examples_(examples),
        objective_(objective),
        weights_(weights),
        shared_(1, weights.columns()),
        masked_(1, weights.columns()) {
    set_row_count(weights.rows());
    shrinks_.resize(examples != nullptr ? examples->first_sparse_row() : weights.rows());
    for (std::size_t row = 0; row < shrinks_.size(); ++row) shrinks_[row] = 1 / magnitude(row);
  }

  bool has_masks() const { return !objective_.trainable.empty() || !objective_.rates.empty(); }

  // What `step` does for each vector in turn, as one product for each block:
  //   weights += factors' * slopes
  void step_vectors(std::span<const Instance::Block> blocks, const Matrix& emissions) {
    active_.clear();
    slopes_.reset(0, weights_.columns());
    for (std::size_t t = 0; t < emissions.rows(); ++t) {
      std::span<const float> slope = emissions[t];
      const float square = share(slope);
      if (square == 0) continue;
      slopes_.resize(active_.size() + 1);
      std::ranges::copy(slope, slopes_.data(active_.size()));
      active_.push_back({t, square});
    }
    for (const auto& [rows, first, count, vectors] : blocks) {
      const auto begin = std::ranges::lower_bound(active_, first, {}, &Active::position);
      const auto end = std::ranges::lower_bound(active_, first + count, {}, &Active::position);
      block_factors_.resize((end - begin) * rows.size());
      for (auto each = begin; each != end; ++each) {
        factors(each->square, rows[0], std::span(shrinks_).subspan(rows[0], rows.size()),
                vectors + (each->position - first) * rows.size(),
                &block_factors_[(each - begin) * rows.size()]);
      }
      if (begin == end) continue;
      simd_.add_product(weights_.data(rows[0]), {block_factors_.data(), 1, rows.size()},
                        slopes_.data(begin - active_.begin()), rows.size(), end - begin,
                        weights_.stride());
    }
  }

  void step(std::span<const float> slope, std::span<const std::uint32_t> rows,
            const float* values) {
    const std::size_t width = weights_.stride();
    const float square = share(slope);
    if (square == 0) return;
    const float* steps = factors(square, rows, values, [&](auto row) { return magnitude(row); });
    if (!has_masks()) {
      return simd_.scatter(slope.data(), weights_.data(), rows.data(), steps, rows.size(), width);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float* masked = slope.data();
      for (const Matrix* mask : {&objective_.trainable, &objective_.rates}) {
        if (mask->empty()) continue;
        simd_.multiply(masked_.data(), masked, mask->data(rows[i]), 1, width);
        masked = masked_.data();
      }
      simd_.add(weights_.data(rows[i]), masked_.data(), steps[i], width);
    }
  }

  // The penalties' step for a whole pass, at each row's own rate r, in closed form:
  //   w = sign(w) * max(0, |w| - r * l1) / (1 + 2 * r * l2)
  // Returns the penalty that is left.
  double regularise() {
    if (objective_.l1 == 0 && objective_.l2 == 0) return 0;
    double penalty = 0;
    for (std::size_t row = 0; row < weights_.rows(); ++row) {
      const double r = rate(row, magnitude(row));
      const auto threshold = static_cast<float>(r * objective_.l1);
      const auto shrink = static_cast<float>(1 / (1 + 2 * r * objective_.l2));
      for (float& weight : weights_[row]) {
        const float size = std::max(0.0F, std::abs(weight) - threshold) * shrink;
        weight = std::copysign(size, weight);
        penalty += size * (objective_.l1 + size * objective_.l2);
      }
    }
    return penalty;
  }

 private:
  struct Active {
    std::size_t position;
    float square;
  };

  float magnitude(std::size_t row) const {
    return examples_ != nullptr ? examples_->magnitude(row) : 1;
  }

  // Shares a slope among similar labels. Returns its squared norm, or 0 if it is not worth a step.
  float share(std::span<const float>& slope) {
    const std::size_t width = weights_.stride();
    float square = 0;
    simd_.dot_each(&square, slope.data(), slope.data(), 1, width);
    if (!(square > min_square)) return 0;
    if (objective_.similarity.empty()) return square;
    simd_.sum_product(shared_.data(), objective_.similarity.data(), slope.data(), 1,
                      weights_.columns(), width);
    simd_.dot_each(&square, slope.data(), shared_.data(), 1, width);
    slope = shared_[0];
    return square;
  }

  const Kernels& simd_ = kernels();
  const Examples* examples_;
  const Objective& objective_;
  Matrix& weights_;
  Matrix shared_;
  Matrix masked_;
  std::vector<float> shrinks_;
  std::vector<Active> active_;
  Matrix slopes_;  // of those
  std::vector<float> block_factors_;
};

}  // namespace tagline::learn

// A training set with its features numbered.
//
// While a model trains, its weights are one Matrix with a column for each label. Its rows are:
//   first, the transition rows, which the model indexes by itself;
//   then one for each observation feature, those of vectors first, and any set apart as rare last;
//   then pair_rows(L) for each feature that also sees the previous label.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/learn/features/features.hpp>
#include <tagline/learn/math/key_table.hpp>
#include <tagline/learn/math/scores.hpp>
#include <vector>

namespace tagline::learn {

// Lists of row numbers, each with a value: a sparse matrix.
struct RowLists {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> rows;
  std::vector<float> values;  // empty while all are 1

  std::size_t size() const { return starts.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t list) const {
    return {rows.data() + starts[list], rows.data() + starts[list + 1]};
  }
  float value(std::size_t item) const { return values.empty() ? 1 : values[item]; }
  void add(std::uint32_t row, float value) {
    if (value != 1 || !values.empty()) {
      values.resize(rows.size(), 1);
      values.push_back(value);
    }
    rows.push_back(row);
  }
  void end_list() { starts.push_back(rows.size()); }
  void clear() {
    starts.assign(1, 0);
    rows.clear();
    values.clear();
  }
  // Adds the sum of value * matrix[row] over list i to out[i - lists.first()], for each of `lists`.
  // `out` is a row of a Matrix with the same columns.
  void add_sums(Indices lists, const Matrix& matrix, float* out) const;
};

// The features that a template has of a dense layer: a row for each number of the vector at
// `offset`.
struct VectorRows {
  std::size_t layer;  // among the dense ones
  int offset;
  std::vector<std::uint32_t> rows;  // consecutive
};

// The features of one sequence, in a list for each position.
struct Instance {
  // The positions from `first` on have the `count` vectors that lie one after another at `vectors`.
  struct Block {
    std::span<const std::uint32_t> rows;
    std::size_t first;
    std::size_t count;
    const float* vectors;
  };

  RowLists observations;
  RowLists pairs;  // the first row of each; no lists at all if no template sees the previous label
  std::vector<std::vector<float>> vectors;  // of each dense layer
  std::vector<Block> blocks;                // which point into those

  // Also makes `weights` the transitions.
  void score(const Matrix& weights, Scores& out) const;
  void add_scores_of_vectors(const Matrix& weights, Matrix& emissions) const;
};

class Examples {
 public:
  // A feature, and the place where it was first seen, from which it can be named.
  struct Feature {
    std::uint64_t key;
    std::uint32_t template_number;
    std::uint32_t unit;
    float magnitude;  // of its greatest value, but at least 1
  };

  // `features` and `batch` must outlive it. With `only`, other observation features are left out.
  Examples(const Features& features, const Batch& batch, std::uint32_t label_count,
           std::size_t transition_rows, const KeyTable* only = nullptr);
  // Held-out data, with just the features of `training`, in the same rows.
  Examples(const Examples& training, const Batch& batch);
  // Observation features that the caller has numbered from 0, in a list for each unit. They have no
  // templates and no keys, so LinearModel cannot save them.
  Examples(const Batch& batch, std::uint32_t label_count, std::size_t transition_rows,
           std::size_t feature_count, RowLists units);

  const Features& templates() const { return *templates_; }
  const Batch& batch() const { return batch_; }
  View view() const { return batch_.view(); }
  std::uint32_t label_count() const { return label_count_; }

  std::size_t transition_rows() const { return transition_rows_; }
  // The end of the rows of vectors.
  std::size_t first_sparse_row() const { return transition_rows_ + vector_features_; }
  std::size_t first_pair_row() const { return transition_rows_ + observed_.size(); }
  std::size_t rows() const { return first_pair_row() + paired_.size() * pair_rows(label_count_); }
  // How often the units have each row, and after the rows each bundle.
  std::vector<std::uint32_t> counts() const;
  // Moves the features that occur at most so often to the last rows, which zero_weights then leaves
  // to a RareRows. It moves none if there are label-pair features.
  void set_rare_apart(std::uint32_t max_count = 5);
  std::size_t first_rare_row() const { return rows() - rare_features_; }
  // Both in the order of their rows.
  std::span<const Feature> observation_features() const { return observed_; }
  std::span<const Feature> pair_features() const { return paired_; }
  // The magnitude of the feature that a row belongs to.
  float magnitude(std::size_t row) const;
  // Weights that are all zero. Throws if `copies` of them would not fit in memory.
  Matrix zero_weights(double copies = 1) const;

  void read(Indices units, Instance& out) const;
  // For a sequence that will be read next.
  void prefetch(Indices units) const;
  void read_pairs(Indices units, RowLists& out) const;
  void read_vectors(Indices units, Instance& out) const;

  // How they are stored. What one word decides, or a run of a few tags, is kept once for each and
  // for each offset, as a bundle. In the list of a unit, rows() + b stands for all of bundle b.
  // Vectors stay in their layers.
  const RowLists& units() const { return units_; }
  const RowLists& bundles() const { return bundles_; }

 private:
  class Builder;
  static constexpr std::size_t bundle_step = 8;  // of a bundle's rows, which are copied together

  const Features* templates_ = nullptr;
  Batch batch_;
  std::uint32_t label_count_;
  std::size_t transition_rows_;
  KeyTable numbers_;
  std::vector<Feature> observed_;
  std::vector<Feature> paired_;
  std::vector<Layer> dense_layers_;
  std::vector<VectorRows> vector_rows_;
  std::size_t vector_features_ = 0;
  std::size_t rare_features_ = 0;
  RowLists units_;
  RowLists bundles_;
  RowLists pairs_;
};

}  // namespace tagline::learn

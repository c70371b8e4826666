#pragma once

#include <cstdint>
#include <span>
#include <tagline/learn/optimise/trainers.hpp>
#include <vector>

namespace tagline::learn {

// The loss on all the examples plus the l2 term, as a function of a compact vector of parameters:
// the trainable weights, each multiplied by its feature's magnitude to keep the problem well scaled
// (unless there is an l1 term, which the optimiser applies to the parameters themselves).
//
// With U the units' lists and B the bundles, the emissions are U (B W), so the gradient is
// B' (U' R), where R holds each unit's derivative by its emissions. Each sum has one fixed order,
// so the result is the same on any number of threads.
class BatchObjective {
 public:
  // Works in `weights`, to which it adds a row for the sum of each bundle.
  BatchObjective(const Examples& examples, const Objective& objective, const Host& host,
                 Matrix& weights);

  std::size_t size() const { return columns_.size(); }
  void read_parameters(std::span<double> parameters) const;
  void set_weights(std::span<const double> parameters);
  double evaluate(std::span<const double> parameters, std::span<double> gradient);

 private:
  // A fixed part of the examples, and its sums for the rows that are in no unit's list.
  struct Shard {
    Indices sequences;
    double loss = 0;
    std::vector<double> transition_gradient;
    std::vector<double> pair_gradient;
    Matrix vector_gradient;
  };

  template <class Task>
  void in_parts(std::size_t first, std::size_t past, const Task& task) const;
  void evaluate_shard(Shard& shard);
  void collect(std::size_t row, std::span<const float> slope, float value, double* sums,
               std::size_t first_parameter) const;
  void sum_over_users(std::span<double> gradient);

  const Examples& examples_;
  const Objective& objective_;
  Host host_;
  Matrix& weights_;
  std::vector<std::size_t> starts_;     // each row's first parameter
  std::vector<std::uint16_t> columns_;  // each parameter's label
  std::vector<double> scales_;          // for each row: weight / parameter

  Matrix residuals_;  // R: a row for each unit, then one for each bundle
  RowLists users_;    // for each row of weights and each bundle, the units and bundles that have it
  std::vector<Shard> shards_;
};

}  // namespace tagline::learn

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tagline/learn/optimise/batch_objective.hpp>

#include "math/kernels.hpp"

namespace tagline::learn {
namespace {

constexpr std::size_t shard_count = 16;
constexpr std::size_t rows_in_part = 1024;
// liblbfgs keeps 17 doubles for each parameter.
constexpr double bytes_per_parameter = 17 * sizeof(double);

// For each row that the units' and bundles' lists name, the lists that name it.
RowLists transposed(const RowLists& units, const RowLists& bundles, std::size_t rows) {
  RowLists users;
  users.starts.assign(rows + 2, 0);
  for (const RowLists* lists : {&units, &bundles}) {
    for (const auto row : lists->rows) ++users.starts[row + 2];
  }
  std::partial_sum(users.starts.begin(), users.starts.end(), users.starts.begin());
  users.rows.resize(users.starts.back());
  if (!units.values.empty() || !bundles.values.empty()) users.values.resize(users.rows.size());
  std::uint32_t user = 0;
  for (const RowLists* lists : {&units, &bundles}) {
    for (std::size_t list = 0; list < lists->size(); ++list, ++user) {
      for (std::size_t i = lists->starts[list]; i < lists->starts[list + 1]; ++i) {
        const std::size_t place = users.starts[lists->rows[i] + 1]++;
        users.rows[place] = user;
        if (!users.values.empty()) users.values[place] = lists->value(i);
      }
    }
  }
  users.starts.pop_back();
  return users;
}

}  // namespace

BatchObjective::BatchObjective(const Examples& examples, const Objective& objective,
                               const Host& host, Matrix& weights)
    : examples_(examples), objective_(objective), host_(host), weights_(weights) {
  const bool trains_all = objective.trainable.empty();
  const auto count =
      trains_all ? static_cast<double>(examples.rows() * weights.columns())
                 : static_cast<double>(std::ranges::count(objective.trainable.cells(), 1.0F));
  require_memory(count * bytes_per_parameter, fmt::format("L-BFGS on {} weights", count),
                 "set 'pairs: seen' or 'algorithm: online'");
  for (std::size_t row = 0; row < examples.rows(); ++row) {
    starts_.push_back(columns_.size());
    scales_.push_back(objective.l1 > 0 ? 1 : 1.0 / examples.magnitude(row));
    for (Label y = 0; y < examples.label_count(); ++y) {
      if (trains_all || objective.trainable[row][y] != 0)
        columns_.push_back(static_cast<std::uint16_t>(y));
    }
  }
  starts_.push_back(columns_.size());

  const std::size_t bundles = examples.bundles().size();
  weights.resize(examples.rows() + bundles);
  residuals_.reset(examples.view().unit_count() + bundles, weights.columns());
  users_ = transposed(examples.units(), examples.bundles(), weights.rows());
  const std::size_t sequences = examples.view().sequences().size();
  for (std::size_t i = 0; i < shard_count; ++i) {
    shards_.push_back({{static_cast<std::uint32_t>(sequences * i / shard_count),
                        static_cast<std::uint32_t>(sequences * (i + 1) / shard_count)}});
  }
}

template <class Task>
void BatchObjective::in_parts(std::size_t first, std::size_t past, const Task& task) const {
  const auto parts = static_cast<std::uint32_t>((past - first + rows_in_part - 1) / rows_in_part);
  host_.parallel_for(parts, [&](std::uint32_t part) {
    const std::size_t begin = first + part * rows_in_part;
    task(Indices(static_cast<std::uint32_t>(begin),
                 static_cast<std::uint32_t>(std::min(begin + rows_in_part, past))));
  });
}

void BatchObjective::read_parameters(std::span<double> parameters) const {
  for (std::size_t row = 0; row < examples_.rows(); ++row) {
    for (std::size_t p = starts_[row]; p < starts_[row + 1]; ++p) {
      parameters[p] = weights_[row][columns_[p]] / scales_[row];
    }
  }
}

void BatchObjective::set_weights(std::span<const double> parameters) {
  in_parts(0, examples_.rows(), [&](Indices rows) {
    for (const auto row : rows) {
      for (std::size_t p = starts_[row]; p < starts_[row + 1]; ++p) {
        weights_[row][columns_[p]] = static_cast<float>(parameters[p] * scales_[row]);
      }
    }
  });
}

double BatchObjective::evaluate(std::span<const double> parameters, std::span<double> gradient) {
  set_weights(parameters);
  in_parts(0, examples_.bundles().size(), [&](Indices bundles) {
    float* sums = weights_.data(examples_.rows() + bundles.first());
    std::fill_n(sums, bundles.size() * weights_.stride(), 0.0F);
    examples_.bundles().add_sums(bundles, weights_, sums);
  });
  host_.parallel_for(shard_count, [&](std::uint32_t i) { evaluate_shard(shards_[i]); });

  double total = 0;
  for (std::size_t row = 0; row < examples_.rows(); ++row) {
    const double l2 = objective_.l2 * scales_[row] * scales_[row];
    for (std::size_t p = starts_[row]; p < starts_[row + 1]; ++p) {
      total += l2 * parameters[p] * parameters[p];
      gradient[p] = 2 * l2 * parameters[p];
    }
  }
  sum_over_users(gradient);
  const std::span<double> of_pairs = gradient.subspan(starts_[examples_.first_pair_row()]);
  for (const Shard& shard : shards_) {
    total += shard.loss;
    std::ranges::transform(shard.transition_gradient, gradient, gradient.begin(), std::plus());
    std::ranges::transform(shard.pair_gradient, of_pairs, of_pairs.begin(), std::plus());
    for (std::size_t i = 0; i < shard.vector_gradient.rows(); ++i) {
      collect(examples_.transition_rows() + i, shard.vector_gradient[i], 1, gradient.data(), 0);
    }
  }
  return total;
}

// Adds value * slope to the derivatives by one row's parameters, of which `sums` holds those from
// `first_parameter` on.
void BatchObjective::collect(std::size_t row, std::span<const float> slope, float value,
                             double* sums, std::size_t first_parameter) const {
  for (std::size_t p = starts_[row]; p < starts_[row + 1]; ++p) {
    sums[p - first_parameter] += value * scales_[row] * slope[columns_[p]];
  }
}

void BatchObjective::evaluate_shard(Shard& shard) {
  const std::size_t first_pair_parameter = starts_[examples_.first_pair_row()];
  shard.loss = 0;
  shard.transition_gradient.assign(starts_[examples_.transition_rows()], 0);
  shard.pair_gradient.assign(size() - first_pair_parameter, 0);
  shard.vector_gradient.reset(examples_.first_sparse_row() - examples_.transition_rows(),
                              weights_.columns());
  const Gradient::Step collect_others =
      [&](std::span<const float> slope, std::span<const std::uint32_t> rows, const float* values) {
        const bool is_transition = rows[0] < examples_.transition_rows();
        collect(rows[0], slope, values[0],
                (is_transition ? shard.transition_gradient : shard.pair_gradient).data(),
                is_transition ? 0 : first_pair_parameter);
      };

  const auto loss = objective_.make_loss();
  Instance unlisted;
  Scores scores;
  Gradient gradient(examples_);
  for (const auto sequence : shard.sequences) {
    const Indices units = examples_.view().sequence(sequence);
    if (units.empty()) continue;
    examples_.read_pairs(units, unlisted.pairs);
    unlisted.blocks.clear();
    unlisted.score(weights_, scores);
    scores.emissions.resize(units.size());
    examples_.units().add_sums(units, weights_, scores.emissions.data());
    examples_.read_vectors(units, unlisted);
    unlisted.add_scores_of_vectors(weights_, scores.emissions);
    gradient.reset(scores);
    shard.loss += loss->evaluate(units, scores, gradient);
    std::ranges::copy(gradient.emissions.cells(), residuals_.data(units.first()));
    gradient.apply_sparse(unlisted, collect_others);
    for (const auto& [rows, first, count, vectors] : unlisted.blocks) {
      kernels().add_product(shard.vector_gradient.data(rows[0] - examples_.transition_rows()),
                            {vectors, 1, rows.size()}, gradient.emissions.data(first), rows.size(),
                            count, weights_.stride());
    }
  }
}

void BatchObjective::sum_over_users(std::span<double> gradient) {
  in_parts(examples_.rows(), weights_.rows(), [&](Indices bundles) {
    float* sums =
        residuals_.data(examples_.view().unit_count() + bundles.first() - examples_.rows());
    std::fill_n(sums, bundles.size() * weights_.stride(), 0.0F);
    users_.add_sums(bundles, residuals_, sums);
  });
  in_parts(examples_.transition_rows(), examples_.first_pair_row(), [&](Indices rows) {
    Matrix sums(rows.size(), weights_.columns());
    users_.add_sums(rows, residuals_, sums.data());
    for (const auto row : rows) collect(row, sums[row - rows.first()], 1, gradient.data(), 0);
  });
}

}  // namespace tagline::learn

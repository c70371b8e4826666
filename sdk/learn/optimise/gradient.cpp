#include <algorithm>
#include <tagline/learn/optimise/trainers.hpp>
#include <utility>

namespace tagline::learn {

Gradient::Gradient(const Examples& examples)
    : transitions_(examples.transition_rows(), examples.label_count()),
      is_touched_(examples.transition_rows()) {}

void Gradient::reset(const Scores& scores) {
  emissions.reset(scores.emissions.rows(), transitions_.columns());
  pairs.reset(scores.pairs.rows(), transitions_.columns());
  for (const auto row : touched_rows_) {
    std::ranges::fill(transitions_[row], 0);
    is_touched_[row] = 0;
  }
  touched_rows_.clear();
}

std::span<float> Gradient::transition(std::uint32_t row) {
  if (std::exchange(is_touched_[row], 1) == 0) touched_rows_.push_back(row);
  return transitions_[row];
}

Matrix& Gradient::all_transitions() {
  for (std::uint32_t row = 0; row < transitions_.rows(); ++row) transition(row);
  return transitions_;
}

void Gradient::apply_vectors(const Instance& instance, const Step& step) const {
  for (const auto& [rows, first, count, vectors] : instance.blocks) {
    for (std::size_t i = 0; i < count; ++i)
      step(emissions[first + i], rows, vectors + i * rows.size());
  }
}

void Gradient::apply_sparse(const Instance& instance, const Step& step) const {
  static constexpr float one = 1;
  for (const std::uint32_t& row : touched_rows_) step(transitions_[row], {&row, 1}, &one);
  const RowLists& seen = instance.observations;
  for (std::size_t t = 0; t < seen.size(); ++t) {
    const std::size_t first = seen.starts[t];
    step(emissions[t], std::span(seen.rows).subspan(first, seen.starts[t + 1] - first),
         seen.values.empty() ? nullptr : seen.values.data() + first);
  }
  const std::size_t block = pair_rows(pairs.columns());
  for (std::size_t t = 0; t < instance.pairs.size(); ++t) {
    for (std::size_t i = instance.pairs.starts[t]; i < instance.pairs.starts[t + 1]; ++i) {
      const float value = instance.pairs.value(i);
      for (std::uint32_t x = 0; x < block; ++x) {
        const std::uint32_t row = instance.pairs.rows[i] + x;
        step(pairs[t * block + x], {&row, 1}, &value);
      }
    }
  }
}

Matrix seen_pairs(const Examples& examples, const Gold& gold) {
  Matrix seen = examples.zero_weights(2);
  for (std::size_t row = 0; row < examples.first_sparse_row(); ++row)
    std::ranges::fill(seen[row], 1);
  Instance instance;
  Matrix allowed;
  for (const Indices units : sequences_of(examples.view())) {
    examples.read(units, instance);
    gold.allowed(units, allowed);
    std::vector<Label> previous{static_cast<Label>(start_row(seen.columns()))};
    std::vector<Label> current;
    for (std::size_t t = 0; t < units.size(); ++t, std::swap(previous, current)) {
      current.clear();
      for (Label y = 0; y < seen.columns(); ++y) {
        if (is_possible(allowed[t][y])) current.push_back(y);
      }
      const auto mark = [&](const RowLists& lists, std::size_t offset) {
        for (std::size_t i = lists.starts[t]; i < lists.starts[t + 1]; ++i) {
          for (const Label y : current) seen[lists.rows[i] + offset][y] = 1;
        }
      };
      mark(instance.observations, 0);
      if (instance.pairs.size() == 0) continue;
      for (const Label x : previous) mark(instance.pairs, x);
    }
  }
  return seen;
}

}  // namespace tagline::learn

#include <tagline/learn/optimise/sparse_learner.hpp>

#include "optimise/adagrad.hpp"

namespace tagline::learn {

struct SparseLearner::State {
  double dropout;
  float speed;
  SparseRows<float> weights;
  std::vector<std::uint32_t> counts;  // of the first rows, which are the gold's
  AdaGrad optimiser;
  std::vector<std::uint64_t> shown;  // the keys that are not hidden, row by row
  std::vector<std::size_t> starts;
  std::vector<std::uint32_t> rows;
};

SparseLearner::SparseLearner(double dropout, float speed)
    : state_(std::make_unique<State>(dropout, speed)) {}
SparseLearner::SparseLearner(SparseLearner&&) noexcept = default;
SparseLearner::~SparseLearner() = default;

void SparseLearner::count(std::span<const std::uint64_t> keys) {
  for (const std::uint64_t key : keys) {
    const std::uint32_t row = state_->weights.row_of(key);
    state_->counts.resize(state_->weights.size());
    ++state_->counts[row];
  }
}

void SparseLearner::add_scores(std::span<const std::uint64_t> keys, Random& random,
                               Matrix& scores) {
  State& state = *state_;
  for (const std::uint64_t key : keys) state.weights.prefetch_key(key);
  const auto rescaled = static_cast<float>(1 / (1 - state.dropout));
  state.shown.clear();
  state.starts.assign(1, 0);
  for (std::size_t list = 0; list < scores.rows(); ++list) {
    for (std::size_t i = list; i < keys.size(); i += scores.rows()) {
      const std::uint32_t row = state.weights.find(keys[i]);
      const double rarity = row < state.counts.size() ? 1.0 / (1 + state.counts[row]) : 0;
      const double draw = static_cast<double>(random.next()) * 0x1p-64;
      if (draw < state.dropout + (1 - state.dropout) * rarity) continue;
      state.shown.push_back(keys[i]);
      if (row != KeyTable::absent) state.weights.add(row, rescaled, scores.data(list));
    }
    state.starts.push_back(state.shown.size());
  }
}

void SparseLearner::step(const Matrix& slopes, double done) {
  State& state = *state_;
  state.optimiser.set_progress(done, state.speed);
  for (std::size_t list = 0; list < slopes.rows(); ++list) {
    float square = 0;
    kernels().dot_each(&square, slopes.data(list), slopes.data(list), 1, slopes.stride());
    if (!(square > min_square)) continue;
    state.rows.clear();
    for (std::size_t i = state.starts[list]; i < state.starts[list + 1]; ++i)
      state.rows.push_back(state.weights.row_of(state.shown[i]));
    state.optimiser.set_row_count(state.weights.size());
    step_sparse(state.rows, nullptr, slopes[list], std::identity(), state.optimiser, state.weights);
  }
}

void SparseLearner::save(std::size_t columns, float factor, float prune, BlobWriter& blob) const {
  state_->weights.save(columns, prune, blob, factor, true);
}

}  // namespace tagline::learn

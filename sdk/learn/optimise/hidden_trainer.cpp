#include "optimise/hidden_trainer.hpp"

#include <numeric>

namespace tagline::learn {
namespace {

// Chosen on held-out entities.
constexpr double input_dropout = 0.2;
constexpr double unit_dropout = 0.3;
constexpr float output_speed = 0.3F;
constexpr float input_size = 0.1F;
constexpr float output_size = 0.2F;

// Uniform between -size and size.
void randomise(Matrix& weights, std::size_t rows, float size, Random& random) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (float& weight : weights[row]) {
      weight = size * (static_cast<float>(random.next() >> 40) / (1 << 23) - 1);
    }
  }
}

}  // namespace

HiddenTrainer::HiddenTrainer(const Objective& objective, Random& random)
    : weights_(*objective.hidden),
      of_output_{.similarity = objective.similarity},
      input_(&weights_.examples, of_input_, weights_.input),
      output_(nullptr, of_output_, weights_.output),
      input_dropout_(weights_.is_fixed ? 0 : input_dropout),
      unit_dropout_(weights_.is_fixed ? 0 : unit_dropout),
      gradient_(weights_.examples),
      rows_(weights_.output.rows()) {
  input_dropout_.set_row_count(weights_.input.rows());
  std::iota(rows_.begin(), rows_.end(), 0);
  if (weights_.is_fixed) return;
  randomise(weights_.input, weights_.input.rows(), input_size, random);
  randomise(weights_.output, weights_.output.rows(), output_size, random);
}

// One step in five leaves out the linear part, and one the hidden layer, so that neither leans on
// the other (Sutton, Sindelar and McCallum 2006).
void HiddenTrainer::add_scores(Indices units, Random& random, Matrix& emissions) {
  const std::uint64_t draw = weights_.is_fixed ? 2 : random.next() % 5;
  is_alone_ = draw == 0;
  is_left_out_ = draw == 1;
  if (is_left_out_) return;
  if (is_alone_) std::ranges::fill(emissions.cells(), 0);
  weights_.examples.read(units, instance_);
  input_dropout_.hide(instance_.observations, random);
  for (std::vector<float>& numbers : instance_.vectors) input_dropout_.hide(numbers, random);
  instance_.score(weights_.input, sums_);
  input_dropout_.rescale(sums_.emissions);
  unit_dropout_.hide(sums_.emissions.cells(), random);
  unit_dropout_.rescale(sums_.emissions);
  add_hidden_scores(sums_.emissions, weights_.output, emissions);
}

// The derivative by a unit's sum is output[unit] . slope where the unit is on, and else 0. What
// dropout scales it by is the same at every step, and so is a part of the rate.
void HiddenTrainer::step(Matrix& slopes, double done) {
  if (weights_.is_fixed || is_left_out_) return;
  const Kernels& simd = kernels();
  const Matrix& units = sums_.emissions;
  gradient_.reset(sums_);
  for (std::size_t t = 0; t < slopes.rows(); ++t) {
    float square = 0;
    simd.dot_each(&square, slopes.data(t), slopes.data(t), 1, slopes.stride());
    if (!(square > min_square)) continue;
    const std::span<float> by_sums = gradient_.emissions[t];
    simd.dot_each(by_sums.data(), weights_.output.data(), slopes.data(t), by_sums.size(),
                  slopes.stride());
    std::ranges::transform(by_sums, units[t], by_sums.begin(),
                           [](float slope, float unit) { return unit > 0 ? slope : 0; });
  }
  input_.set_progress(done);
  output_.set_progress(done, output_speed);
  gradient_.apply_sparse(instance_, std::bind_front(&DenseUpdater::step, &input_));
  input_.step_vectors(instance_.blocks, gradient_.emissions);
  const Instance::Block block{rows_, 0, units.rows(), units.data()};
  output_.step_vectors({&block, 1}, slopes);
  if (is_alone_) std::ranges::fill(slopes.cells(), 0);
}

}  // namespace tagline::learn

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tagline/learn/math/random.hpp>
#include <tagline/learn/optimise/trainers.hpp>

#include "math/kernels.hpp"
#include "optimise/dropout.hpp"

namespace tagline::learn {
namespace {

// These were chosen on held-out chunking, POS and NER data, from 500 to 12,000 sentences. The rate
// falls in a line to 0, which settles the weights as averaging would, with no second copy of them.
constexpr float first_rate = 0.5F;
// Keeps a rare feature's step in proportion to its gradient, so its weights mostly stay negligible.
constexpr float first_squares = 1;
// Most tokens are soon labelled with confidence, and are not worth a step.
constexpr float min_square = 1e-3F;

// AdaGrad with one sum of squares for each row, which halves the memory that a step touches:
//   squares[row] += |gradient[row]|^2
//   weights[row] -= rate * gradient[row] / sqrt(squares[row])
// A feature with large values is stepped as if they had been scaled down to 1.
class AdaGrad {
 public:
  AdaGrad(const Examples& examples, const Objective& objective, Matrix& weights)
      : examples_(examples),
        objective_(objective),
        weights_(weights),
        squares_(weights.rows(), first_squares),
        shared_(1, weights.columns()),
        masked_(1, weights.columns()) {}

  void set_rate(float rate) { rate_ = rate; }

  void step(std::span<const float> slope, std::span<const std::uint32_t> rows,
            const float* values) {
    const std::size_t width = weights_.stride();
    float square = 0;
    simd_.dot_each(&square, slope.data(), slope.data(), 1, width);
    if (!(square > min_square)) return;
    if (!objective_.similarity.empty()) {
      simd_.sum_product(shared_.data(), objective_.similarity.data(), slope.data(), 1,
                        weights_.columns(), width);
      simd_.dot_each(&square, slope.data(), shared_.data(), 1, width);
      slope = shared_[0];
    }

    factors_.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float shrink = values != nullptr ? 1 / examples_.magnitude(rows[i]) : 1;
      const float value = values != nullptr ? values[i] * shrink : 1;
      squares_[rows[i]] += square * value * value;
      factors_[i] = -rate_ * value * shrink / std::sqrt(squares_[rows[i]]);
    }
    if (objective_.trainable.empty()) {
      return simd_.scatter(slope.data(), weights_.data(), rows.data(), factors_.data(), rows.size(),
                           width);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      simd_.multiply(masked_.data(), slope.data(), objective_.trainable.data(rows[i]), 1, width);
      simd_.add(weights_.data(rows[i]), masked_.data(), factors_[i], width);
    }
  }

  // The penalties' step for a whole pass, at each row's own rate r, in closed form:
  //   w = sign(w) * max(0, |w| - r * l1) / (1 + 2 * r * l2)
  // Returns the penalty that is left.
  double regularise() {
    if (objective_.l1 == 0 && objective_.l2 == 0) return 0;
    double penalty = 0;
    for (std::size_t row = 0; row < weights_.rows(); ++row) {
      const double magnitude = examples_.magnitude(row);
      const double rate = rate_ / (magnitude * magnitude * std::sqrt(squares_[row]));
      const auto threshold = static_cast<float>(rate * objective_.l1);
      const auto shrink = static_cast<float>(1 / (1 + 2 * rate * objective_.l2));
      for (float& weight : weights_[row]) {
        const float size = std::max(0.0F, std::abs(weight) - threshold) * shrink;
        weight = std::copysign(size, weight);
        penalty += size * (objective_.l1 + size * objective_.l2);
      }
    }
    return penalty;
  }

 private:
  const Kernels& simd_ = kernels();
  const Examples& examples_;
  const Objective& objective_;
  Matrix& weights_;
  std::vector<float, detail::RowAllocator<float>> squares_;
  float rate_ = 0;
  std::vector<float> factors_;
  Matrix shared_;
  Matrix masked_;
};

// A small corpus gains from more passes, and can afford them. A handful of sentences needs many,
// as a pass is then just a handful of steps.
int default_passes(const Examples& examples) {
  const View view = examples.view();
  return static_cast<int>(std::max(std::clamp(2e6 / (view.unit_count() + 1), 8.0, 30.0),
                                   1000.0 / (view.sequences().size() + 1)));
}

}  // namespace

void train_online(const Examples& examples, const Objective& objective, std::optional<int> passes,
                  std::uint64_t seed, const Host& host, Matrix& weights) {
  const int pass_count = passes.value_or(default_passes(examples));
  const Dropout dropout(examples, objective);
  std::vector<std::uint32_t> order(examples.view().sequences().size());
  std::iota(order.begin(), order.end(), 0);
  const double step_count = static_cast<double>(pass_count) * static_cast<double>(order.size());

  AdaGrad optimiser(examples, objective, weights);
  const Gradient::Step step = std::bind_front(&AdaGrad::step, &optimiser);
  const auto loss = objective.make_loss();
  Random random(seed);
  Instance instance;
  Scores scores;
  Gradient gradient(examples);
  double steps = 0;
  for (int pass = 1; pass <= pass_count; ++pass) {
    random.shuffle(order);
    double total = 0;
    for (const auto sequence : order) {
      optimiser.set_rate(first_rate * static_cast<float>(1 - steps++ / step_count));
      const Indices units = examples.view().sequence(sequence);
      if (units.empty()) continue;
      examples.read(units, instance);
      dropout.hide(instance.observations, random);
      instance.score(weights, scores);
      dropout.rescale(scores.emissions);
      gradient.reset(scores);
      total += loss->evaluate(units, scores, gradient);
      gradient.apply(instance, step);
    }
    optimiser.set_rate(first_rate * static_cast<float>(1 - (pass - 0.5) / pass_count));  // its mean
    host.progress(pass, pass_count, "loss", total + optimiser.regularise());
    if (objective.go_on && !objective.go_on(weights)) return;
  }
}

}  // namespace tagline::learn

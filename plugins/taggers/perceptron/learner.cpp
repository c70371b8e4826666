#include "learner.hpp"

#include <algorithm>
#include <tagline/learn/optimise/passes.hpp>

namespace tagline::perceptron {

using namespace learn;

namespace {

// The size of a step changes no label. This one puts scores on about the scale of a CRF's, which
// 'prune', 'recall_bias' and the probabilities assume.
constexpr float rate = 0.125F;

}  // namespace

// A feature with large values moves as if they had been scaled down to 1.
void Learner::move(Matrix& weights, const Instance& instance, const Gradient& gradient,
                   float factor) const {
  gradient.apply(instance, [&](std::span<const float> slope, std::span<const std::uint32_t> rows,
                               const float* values) {
    if (std::ranges::all_of(slope, [](float each) { return each == 0; })) return;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float magnitude = values != nullptr ? examples_.magnitude(rows[i]) : 1;
      const float value = values != nullptr ? values[i] / (magnitude * magnitude) : 1;
      add(weights[rows[i]], slope, factor * value);
    }
  });
}

std::uint64_t Learner::run(Matrix& weights, const Mistake& on_mistake) const {
  Random random(lesson_.training.seed());
  Lattice lattice(lesson_.labels.legal());
  Instance instance;
  Scores scores;
  Gradient gradient(examples_);
  std::vector<Label> found;
  std::uint64_t step = 0;
  const auto count_mistake = [&](Indices units, double /*done*/) {
    ++step;
    examples_.read(units, instance);
    instance.score(weights, scores);
    // A tie counts as a mistake, or the average could break it the other way.
    for (const auto unit : units)
      scores.emissions[unit - units.first()][lesson_.gold[unit]] -= rate;
    lattice.set(scores);
    lattice.viterbi(found);
    if (std::ranges::equal(found, lesson_.gold[units])) return 0;

    gradient.reset(scores);
    add_path(found, 1, gradient);
    add_path(lesson_.gold[units], -1, gradient);
    on_mistake(step, instance, gradient);
    move(weights, instance, gradient, -rate);
    return 1;
  };
  run_passes(sequences_of(examples_.view()), passes_, random, count_mistake,
             [&](int pass, double mistakes) {
               lesson_.training.host().progress(pass, passes_, "mistakes", mistakes);
               return true;
             });
  return step;
}

// A change d made at step s of n is missing from the s - 1 vectors before it, so
//   mean = last weights - sum of (s - 1) * d / n.
Matrix Learner::average() const {
  Matrix weights = examples_.zero_weights(2);
  Matrix missing = examples_.zero_weights();
  const std::uint64_t steps =
      run(weights, [&](std::uint64_t step, const Instance& instance, const Gradient& gradient) {
        move(missing, instance, gradient, -rate * static_cast<float>(step - 1));
      });
  weights.add(missing, -1 / static_cast<float>(steps));
  return weights;
}

// A first run finds when each vector fell, and a second stops to keep the chosen ones. If there are
// too many, the run is split into equal stretches and each sends its longest survivor; neighbouring
// vectors are nearly the same, so the longest overall would add little to each other.
void Learner::voters(std::size_t max_count,
                     const std::function<void(const Matrix&, std::uint64_t)>& keep) const {
  struct Life {
    std::uint64_t birth;
    std::uint64_t death;
    std::uint64_t survival() const { return death - birth; }
  };
  std::vector<Life> lives{{1, 1}};
  Matrix weights = examples_.zero_weights();
  const std::uint64_t steps =
      run(weights, [&](std::uint64_t step, const Instance&, const Gradient&) {
        lives.back().death = step;
        lives.push_back({step, step});
      });
  lives.back().death = steps + 1;

  std::vector<Life> chosen;
  const auto stretch = [&](Life life) { return (life.birth - 1) * max_count / steps; };
  for (const Life life : lives) {
    if (chosen.empty() || lives.size() <= max_count || stretch(life) != stretch(chosen.back())) {
      if (life.survival() > 0) chosen.push_back(life);
    } else if (life.survival() >= chosen.back().survival()) {
      chosen.back() = life;
    }
  }

  auto next = chosen.begin();
  const auto offer = [&](std::uint64_t step) {
    if (next != chosen.end() && next->death == step) keep(weights, (next++)->survival());
  };
  weights.reset(weights.rows(), weights.columns());
  run(weights, [&](std::uint64_t step, const Instance&, const Gradient&) { offer(step); });
  offer(steps + 1);
}

}  // namespace tagline::perceptron

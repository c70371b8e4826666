#include <algorithm>
#include <cmath>
#include <tagline/learn/lattice/candidate_lattice.hpp>
#include <tagline/learn/optimise/passes.hpp>
#include <tagline/learn/optimise/trainers.hpp>

#include "math/kernels.hpp"
#include "optimise/adagrad.hpp"
#include "optimise/dropout.hpp"
#include "optimise/hidden_trainer.hpp"

namespace tagline::learn {
namespace {

// Steps sparse rows, in the columns of the candidates whose slope matters: only those get a weight.
void step_sparse(const RowLists& features, Indices items, std::span<const Label> labels,
                 std::span<const float> slope, AdaGrad& optimiser, SparseRows<float>& weights) {
  constexpr float min_slope = 0.01F;
  float square = 0;
  kernels().dot_each(&square, slope.data(), slope.data(), 1, slope.size());
  if (!(square > min_square)) return;
  const auto rows = std::span(features.rows).subspan(items.first(), items.size());
  const float* values = features.values.empty() ? nullptr : features.values.data() + items.first();
  const float* steps = optimiser.factors(square, rows, values, [](auto /*row*/) { return 1.0F; });
  for (std::size_t slot = 0; slot < labels.size(); ++slot) {
    if (std::abs(slope[slot]) < min_slope) continue;
    for (std::size_t i = 0; i < rows.size(); ++i)
      weights.at(rows[i], labels[slot]) += steps[i] * slope[slot];
  }
}

}  // namespace

// A small corpus gains from more passes, and can afford them. A handful of sentences needs many,
// as a pass is then just a handful of steps.
int default_passes(const Examples& examples, double share) {
  const View view = examples.view();
  return static_cast<int>(std::max(std::clamp(2e6 / (view.unit_count() / share + 1), 8.0, 30.0),
                                   1000.0 / (view.sequences().size() / share + 1)));
}

void train_online(const Examples& examples, const Objective& objective, std::optional<int> passes,
                  std::uint64_t seed, const Host& host, Matrix& weights) {
  const int pass_count = passes.value_or(default_passes(examples, objective.share));
  const Dropout dropout(examples, objective);
  DenseUpdater optimiser(&examples, objective, weights);
  const Gradient::Step update = std::bind_front(&DenseUpdater::step, &optimiser);
  const auto loss = objective.make_loss();
  Random random(seed);
  Instance instance;
  Scores scores;
  Gradient gradient(examples);
  std::optional<HiddenTrainer> hidden;
  if (objective.hidden != nullptr) hidden.emplace(objective, random);
  const auto step = [&](Indices units, double done) {
    examples.read(units, instance);
    dropout.hide(instance.observations, random);
    for (std::vector<float>& numbers : instance.vectors) dropout.hide(numbers, random);
    instance.score(weights, scores);
    dropout.rescale(scores.emissions);
    if (hidden) hidden->add_scores(units, random, scores.emissions);
    gradient.reset(scores);
    const double value = loss->evaluate(units, scores, gradient);
    optimiser.set_progress(done);
    if (hidden) hidden->step(gradient.emissions, done);
    gradient.apply_sparse(instance, update);
    if (optimiser.has_masks()) {
      gradient.apply_vectors(instance, update);
    } else if (!instance.blocks.empty()) {
      optimiser.step_vectors(instance.blocks, gradient.emissions);
    }
    return value;
  };
  run_passes(sequences_of(examples.view()), pass_count, random, step, [&](int pass, double total) {
    optimiser.set_progress((pass - 0.5) / pass_count);  // its mean
    host.progress(pass, pass_count, "loss", total + optimiser.regularise());
    return !objective.go_on || objective.go_on(weights);
  });
}

SparseRows<float> train_sparse(const CandidateExamples& examples, double dropout_share, int passes,
                               std::uint64_t seed, const Host& host) {
  SparseRows<float> weights;
  AdaGrad optimiser;
  Dropout dropout(dropout_share);
  Random random(seed);
  CandidateLattice lattice(examples.label_count);
  std::vector<Label> gold_slots;
  Scores gradient;
  const auto step = [&](Indices units, double done) {
    lattice.candidates.clear();
    gold_slots.clear();
    for (const auto unit : units) {
      std::span<const Label>& labels = lattice.candidates.emplace_back(examples.candidates(unit));
      // A label too rare to be a candidate is taken as given, so that its neighbours still learn.
      if (std::ranges::count(labels, examples.gold[unit]) == 0)
        labels = examples.gold.subspan(unit, 1);
      gold_slots.push_back(
          static_cast<Label>(std::ranges::find(labels, examples.gold[unit]) - labels.begin()));
    }
    const auto keys = lattice.extract(examples.extractor, units);
    for (const auto key : keys) weights.prefetch_key(key);
    for (std::size_t i = 0; i < keys.size(); ++i)
      lattice.features.rows[i] = weights.row_of(keys[i]);
    optimiser.set_row_count(weights.size());
    dropout.set_row_count(weights.size());

    dropout.hide(lattice.features, random);
    Scores& scores = lattice.score(weights);
    for (Matrix* part : {&scores.emissions, &scores.pairs}) dropout.rescale(*part);
    const double value = lattice.loss(gold_slots, gradient);
    optimiser.set_progress(done);
    lattice.for_each_list(gradient, [&](Indices items, auto labels, auto slope) {
      step_sparse(lattice.features, items, labels, slope, optimiser, weights);
    });
    return value;
  };
  run_passes(examples.sequences, passes, random, step, [&](int pass, double total) {
    host.progress(pass, passes, "loss", total);
    return true;
  });
  return weights;
}

}  // namespace tagline::learn

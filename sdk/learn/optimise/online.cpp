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

// The rare rows' part in each step of train_online.
class RareTrainer {
 public:
  RareTrainer(const Examples& examples, RareRows& weights)
      : examples_(examples), weights_(weights) {
    optimiser_.set_row_count(examples.rows());
  }

  // Moves the rare features out of a sequence's lists.
  void take(RowLists& features) {
    own_.clear();
    std::size_t kept = 0;
    for (std::size_t t = 0, i = 0; t < features.size(); features.starts[++t] = kept) {
      for (; i < features.starts[t + 1]; ++i) {
        if (features.rows[i] >= weights_.first_row()) {
          own_.add(features.rows[i], features.value(i));
          continue;
        }
        if (!features.values.empty()) features.values[kept] = features.values[i];
        features.rows[kept++] = features.rows[i];
      }
      own_.end_list();
    }
    features.rows.resize(kept);
    if (!features.values.empty()) features.values.resize(kept);
  }

  void add_scores(Matrix& emissions) const {
    for (std::size_t t = 0; t < own_.size(); ++t) {
      for (std::size_t i = own_.starts[t]; i < own_.starts[t + 1]; ++i)
        weights_.add(own_.rows[i], own_.value(i), emissions.data(t));
    }
  }

  void step(const Matrix& slopes, double done, float speed) {
    constexpr float slower = 0.4F;  // chosen on the dev data of treebanks
    optimiser_.set_progress(done, slower * speed);
    for (std::size_t t = 0; t < own_.size(); ++t) {
      float square = 0;
      kernels().dot_each(&square, slopes.data(t), slopes.data(t), 1, slopes.stride());
      if (!(square > min_square)) continue;
      const float* values = own_.values.empty() ? nullptr : own_.values.data() + own_.starts[t];
      const float* steps = optimiser_.factors(square, own_[t], values,
                                              [&](auto row) { return examples_.magnitude(row); });
      for (const auto row : own_[t]) weights_.step(row, *steps++, slopes.data(t));
    }
  }

 private:
  const Examples& examples_;
  RareRows& weights_;
  AdaGrad optimiser_;
  RowLists own_;
};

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
  std::optional<RareTrainer> rare;
  if (objective.rare != nullptr) rare.emplace(examples, *objective.rare);
  const auto step = [&](Indices units, double done) {
    examples.read(units, instance);
    dropout.hide(instance.observations, random);
    for (std::vector<float>& numbers : instance.vectors) dropout.hide(numbers, random);
    if (rare) rare->take(instance.observations);
    instance.score(weights, scores);
    if (rare) rare->add_scores(scores.emissions);
    dropout.rescale(scores.emissions);
    if (hidden) hidden->add_scores(units, random, scores.emissions);
    gradient.reset(scores);
    const double value = loss->evaluate(units, scores, gradient);
    optimiser.set_progress(done, objective.speed);
    if (hidden) hidden->step(gradient.emissions, done);
    if (rare) rare->step(gradient.emissions, done, objective.speed);
    gradient.apply_sparse(instance, update);
    if (optimiser.has_masks()) {
      gradient.apply_vectors(instance, update);
    } else if (!instance.blocks.empty()) {
      optimiser.step_vectors(instance.blocks, gradient.emissions);
    }
    return value;
  };
  run_passes(
      sequences_of(examples.view()), pass_count, random, step,
      [&](int pass, double total) {
        optimiser.set_progress((pass - 0.5) / pass_count, objective.speed);  // its mean
        host.progress(pass, pass_count, "loss", total + optimiser.regularise());
        return !objective.go_on || objective.go_on(weights);
      },
      [&](Indices next) { examples.prefetch(next); });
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
      const RowLists& features = lattice.features;
      step_sparse(
          std::span(features.rows).subspan(items.first(), items.size()),
          features.values.empty() ? nullptr : features.values.data() + items.first(), slope,
          [&](std::size_t slot) { return labels[slot]; }, optimiser, weights);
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

#include "correction.hpp"

#include <algorithm>
#include <cmath>
#include <tagline/learn/optimise/passes.hpp>

namespace tagline::crf {
namespace {

using namespace learn;

// A loss on the sum of the given scores and those of fixed weights.
class OffsetLoss final : public Loss {
 public:
  OffsetLoss(std::unique_ptr<Loss> loss, const Examples& examples, const Matrix& fixed)
      : loss_(std::move(loss)), examples_(examples), fixed_(fixed) {}

  double evaluate(Indices units, const Scores& scores, Gradient& gradient) override {
    examples_.read(units, instance_);
    instance_.score(fixed_, sums_);
    sums_.emissions.add(scores.emissions);
    if (!sums_.pairs.empty()) sums_.pairs.add(scores.pairs);
    transitions_.reset(examples_.transition_rows(), fixed_.columns());
    transitions_.add(fixed_);
    transitions_.add(*scores.transitions);
    sums_.transitions = &transitions_;
    return loss_->evaluate(units, sums_, gradient);
  }

 private:
  std::unique_ptr<Loss> loss_;
  const Examples& examples_;
  const Matrix& fixed_;
  Instance instance_;
  Scores sums_;
  Matrix transitions_;
};

// How many sentences use each row.
std::vector<float> sentence_counts(const Examples& examples) {
  const std::vector<Indices> sequences = sequences_of(examples.view());
  std::vector<float> counts(examples.rows());
  std::fill_n(counts.begin(), examples.first_sparse_row(), sequences.size());
  Instance instance;
  const auto add = [&](std::vector<std::uint32_t>& rows, std::size_t rows_each) {
    std::ranges::sort(rows);
    for (const auto row : std::span(rows.begin(), std::ranges::unique(rows).begin())) {
      for (std::size_t i = 0; i < rows_each; ++i) ++counts[row + i];
    }
  };
  for (const Indices units : sequences) {
    examples.read(units, instance);
    add(instance.observations.rows, 1);
    add(instance.pairs.rows, pair_rows(examples.label_count()));
  }
  return counts;
}

// Among the tokens that are not O.
float share_of_new_labels(const Lesson& lesson) {
  std::size_t all = 0;
  std::size_t fresh = 0;
  for (const Label label : lesson.gold[lesson.gold.view().units()]) {
    if (label == no_label || label == lesson.labels.outside()) continue;
    ++all;
    fresh += label >= lesson.earlier_label_count ? 1 : 0;
  }
  return static_cast<float>(fresh) / static_cast<float>(std::max<std::size_t>(all, 1));
}

}  // namespace

Correction::Correction(const LinearModel& model, float scale, const Examples& examples,
                       const Lesson& lesson)
    : examples_(examples),
      lesson_(lesson),
      earlier_columns_(model.transitions().columns()),
      earlier_(examples.zero_weights()) {
  model.copy_weights(examples, earlier_);
  earlier_.add(earlier_, scale - 1);
}

void Correction::adapt(Objective& objective) const {
  objective.make_loss = [this, make_loss = objective.make_loss] {
    return std::make_unique<OffsetLoss>(make_loss(), examples_, earlier_);
  };
  if (objective.go_on) {
    objective.go_on = [this, go_on = objective.go_on](const Matrix& added) {
      Matrix weights = earlier_;
      weights.add(added);
      return go_on(weights);
    };
  }
  objective.rates = rates();
}

// A feature that is common here was common in the earlier corpus too, which has settled its weights
// better than a few sentences can. So the rare features take up the corrections. Nothing is settled
// about a new label.
Matrix Correction::rates() const {
  // Chosen on dev data. Where nearly all labels are new the task is another, and more must change.
  const float novelty = std::pow(share_of_new_labels(lesson_), 2.0F);
  const float power = std::lerp(2.0F, 0.5F, novelty);
  // Among a few sentences every feature is rare, so one that the model knows counts for more.
  const float known_count = std::lerp(2.0F, 0.0F, novelty);
  const std::vector<float> counts = sentence_counts(examples_);
  // Fewer sentences than this cannot show which known features are common, so all of them slow
  // down.
  constexpr float ample_sentences = 200;
  const float share =
      std::min(1.0F, static_cast<float>(examples_.view().sequences().size()) / ample_sentences);
  Matrix rates = examples_.zero_weights();
  for (std::size_t row = 0; row < rates.rows(); ++row) {
    const bool is_known = std::ranges::any_of(earlier_[row], [](float w) { return w != 0; });
    const float count = std::max(counts[row], 1.0F) + (is_known ? known_count : 0);
    const float rate = is_known ? share * share : 1;
    std::ranges::fill(rates[row], rate);
    std::ranges::fill(rates[row].first(earlier_columns_), rate * std::pow(count, -power));
  }
  return rates;
}

}  // namespace tagline::crf

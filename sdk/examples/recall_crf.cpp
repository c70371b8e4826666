// A model on the learning library: a CRF that pays in training for each entity word that it misses.
#include <tagline/learn/chain.hpp>
#include <tagline/learn/feature_tagger.hpp>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;
using namespace tagline::learn;

// loss = log sum over paths y of exp(score(y) + cost * missed words in y) - score(gold).
// Its derivative by a score is the probability that a path uses it, less 1 if the gold does.
class RecallLoss final : public Loss {
 public:
  RecallLoss(const Lesson& lesson, float cost)
      : gold_(lesson.gold),
        lattice_(lesson.labels.legal()),
        outside_(lesson.labels.outside()),
        cost_(cost) {}

  double evaluate(Indices units, const Scores& scores, Gradient& gradient) override {
    const std::span<const Label> path = gold_[units];
    costs_.reset(path.size(), scores.emissions.columns());
    for (std::size_t t = 0; t < path.size(); ++t) {
      if (outside_ != no_label && path[t] != outside_) costs_[t][outside_] = cost_;
    }
    lattice_.set(scores, &costs_);
    gradient.emissions.add(lattice_.marginals());
    lattice_.add_expectations(1, gradient.all_transitions(), gradient.pairs);
    add_path(path, -1, gradient);
    return lattice_.log_partition() - lattice_.score(path);
  }

 private:
  const Gold& gold_;
  Lattice lattice_;
  Label outside_;
  float cost_;
  Matrix costs_;
};

class RecallCrf final : public FeatureTagger {
 public:
  static constexpr About about{"recall-crf", "1.0", "A CRF that is trained to miss few spans"};
  static constexpr auto cost = Option<double>{"cost", "Of each missed word", 1}.between(0, 10);
  static constexpr auto l2 = Option<double>{"l2", "The penalty on large weights", 0.1}.at_least(0);
  static constexpr auto options = std::tuple_cat(FeatureTagger::options, std::tuple{cost, l2});

  explicit RecallCrf(const Config& config)
      : FeatureTagger(config), cost_(static_cast<float>(config[cost])), l2_(config[l2]) {}

 private:
  void learn(const Lesson& lesson, BlobWriter& blob) const override {
    const Examples examples = examples_of(lesson);
    Matrix weights = examples.zero_weights();
    Objective objective;
    objective.make_loss = [&] { return std::make_unique<RecallLoss>(lesson, cost_); };
    objective.l2 = l2_;
    train_online(examples, objective, std::nullopt, lesson.training.seed(), lesson.training.host(),
                 weights);
    LinearModel::save(examples, weights, storage(), blob);
  }

  float cost_;
  double l2_;
};

}  // namespace

TAGLINE_PLUGIN(RecallCrf)

#include <tagline/learn/chain.hpp>
#include <tagline/learn/feature_tagger.hpp>
#include <tagline/plugin.hpp>

namespace learn = tagline::learn;

// How far the best path's score is above the right path's. Put your own loss here.
class MistakeLoss final : public learn::Loss {
 public:
  explicit MistakeLoss(const learn::Lesson& lesson)
      : gold_(lesson.gold), lattice_(lesson.labels.legal()) {}

  double evaluate(tagline::Indices units, const learn::Scores& scores,
                  learn::Gradient& gradient) override {
    lattice_.set(scores);
    lattice_.viterbi(best_);
    learn::add_path(best_, 1, gradient);
    learn::add_path(gold_[units], -1, gradient);
    return lattice_.score(best_) - lattice_.score(gold_[units]);
  }

 private:
  const learn::Gold& gold_;
  learn::Lattice lattice_;
  std::vector<learn::Label> best_;
};

// FeatureTagger brings feature templates, span schemes, decoding, scores and `tagline inspect`.
class MyPlugin final : public learn::FeatureTagger {
 public:
  static constexpr tagline::About about{"my-plugin", "0.1", "A tagger that learns from mistakes"};
  static constexpr auto passes =
      tagline::Option<int>{"passes", "Passes over the training data", 10}.at_least(1);
  static constexpr auto options = std::tuple_cat(FeatureTagger::options, std::tuple{passes});

  explicit MyPlugin(const tagline::Config& config)
      : FeatureTagger(config), passes_(config[passes]) {}

 private:
  void learn(const learn::Lesson& lesson, tagline::BlobWriter& blob) const override {
    const learn::Examples examples = examples_of(lesson);
    learn::Matrix weights = examples.zero_weights();
    learn::Objective objective;
    objective.make_loss = [&] { return std::make_unique<MistakeLoss>(lesson); };
    learn::train_online(examples, objective, passes_, lesson.training.seed(),
                        lesson.training.host(), weights);
    learn::LinearModel::save(examples, weights, storage(), blob);
  }

  int passes_;
};

TAGLINE_PLUGIN(MyPlugin)

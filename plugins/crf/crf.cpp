#include <tagline/learn/chain.hpp>
#include <tagline/learn/feature_tagger.hpp>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;
using namespace tagline::learn;

class Crf final : public FeatureTagger {
 public:
  static constexpr About about{"crf", "1.0", "A linear-chain conditional random field"};
  static constexpr auto passes =
      Option<std::optional<int>>{"passes", "Passes over the training data"}.between(1, 100000);
  static constexpr auto options = std::tuple_cat(FeatureTagger::options, std::tuple{passes});

  explicit Crf(const Config& config) : FeatureTagger(config), passes_(config[passes]) {}

 private:
  bool learns_from_partial_labels() const override { return true; }

  void learn(const Lesson& lesson, BlobWriter& blob) const override {
    const Examples examples = examples_of(lesson);
    Matrix weights = examples.zero_weights();
    const Objective objective{
        [&] { return std::make_unique<ChainLikelihood>(lesson.gold, lesson.labels.legal()); }};
    train_online(examples, objective, passes_, lesson.training.seed(), lesson.training.host(),
                 weights);
    LinearModel::save(examples, weights, storage(), blob);
  }

  std::optional<int> passes_;
};

}  // namespace

TAGLINE_PLUGIN(Crf)

#include <tagline/learn/feature_tagger.hpp>
#include <tagline/plugin.hpp>

#include "learner.hpp"

namespace {

using namespace tagline;
using namespace tagline::learn;

struct Voter {
  LinearModel model;
  float share;  // of all the votes
};

// Every voter finds its own best path, and gives its votes to the labels on it. The result is the
// legal path with the most votes.
class Election final : public ChainDecoder {
 public:
  Election(const LabelSet& labels, const Features& features, const std::vector<Voter>& voters)
      : ChainDecoder(labels),
        voters_(voters),
        lattice_(labels.legal()),
        no_transitions_(chain_rows(labels.size()), labels.size()) {
    for (const Voter& voter : voters) scorers_.emplace_back(features, voter.model);
    votes_.transitions = &no_transitions_;
  }

  void start(const Batch& batch) override {
    for (Scorer& scorer : scorers_) scorer.start(batch);
  }

 private:
  // The score of a label that has all the votes, and so the log odds against one that has none.
  static constexpr float unanimity = 8;

  const Scores& score(Indices units) override {
    votes_.emissions.reset(units.size(), no_transitions_.columns());
    for (std::size_t i = 0; i < voters_.size(); ++i) {
      lattice_.set(scorers_[i].score(units));
      lattice_.viterbi(path_);
      for (std::size_t t = 0; t < path_.size(); ++t) {
        votes_.emissions[t][path_[t]] += unanimity * voters_[i].share;
      }
    }
    return votes_;
  }

  const std::vector<Voter>& voters_;
  std::vector<Scorer> scorers_;
  Lattice lattice_;
  std::vector<Label> path_;
  Matrix no_transitions_;
  Scores votes_;
};

class Perceptron final : public FeatureTagger {
 public:
  static constexpr About about{"perceptron", "1.0", "A structured perceptron, averaged or voted"};
  static constexpr auto passes =
      Option<int>{"passes", "Passes over the data", 15}.between(1, 100000);
  static constexpr Option<bool> vote{
      "vote", "Let weight vectors vote by how long they survived, rather than average them", false};
  static constexpr auto voters =
      Option<int>{"voters", "With 'vote', the most weight vectors; each adds time and size", 16}
          .between(1, 1000);
  static constexpr auto options =
      std::tuple_cat(FeatureTagger::options, std::tuple{passes, vote, voters});

  explicit Perceptron(const Config& config)
      : FeatureTagger(config),
        passes_(config[passes]),
        max_voters_(config[vote] ? static_cast<std::size_t>(config[voters]) : 0) {}

 private:
  // The average comes first even when there is a vote, as it is what `inspect` shows.
  void learn(const Lesson& lesson, BlobWriter& blob) const override {
    const Examples examples = examples_of(lesson);
    const perceptron::Learner learner(lesson, examples, passes_);
    LinearModel::save(examples, learner.average(), storage(), blob);
    if (max_voters_ > 0) {
      learner.voters(max_voters_, [&](const Matrix& weights, std::uint64_t survival) {
        blob.value(survival);
        LinearModel::save(examples, weights,
                          {.prune = storage().prune, .quantises = storage().quantises}, blob);
      });
    }
    blob.value<std::uint64_t>(0);
  }

  void restore(BlobReader& blob) override {
    FeatureTagger::restore(blob);
    const std::uint32_t labels = label_set().size();
    float total = 0;
    while (const auto survival = blob.value<std::uint64_t>()) {
      voters_.push_back(
          {LinearModel(blob, labels, transition_rows(labels)), static_cast<float>(survival)});
      total += voters_.back().share;
    }
    for (Voter& voter : voters_) voter.share /= total;
  }

  std::unique_ptr<Decoder> make_decoder() const override {
    if (voters_.empty()) return FeatureTagger::make_decoder();
    return std::make_unique<Election>(label_set(), templates(), voters_);
  }

  int passes_;
  std::size_t max_voters_;
  std::vector<Voter> voters_;
};

}  // namespace

TAGLINE_PLUGIN(Perceptron)

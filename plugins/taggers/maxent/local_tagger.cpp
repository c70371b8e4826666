#include "local_tagger.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::maxent {

class LocalTagger::WindowDecoder final : public SecondOrderDecoder {
 public:
  explicit WindowDecoder(const LocalTagger& tagger)
      : SecondOrderDecoder(tagger.label_set(), tagger.beam_),
        tagger_(tagger),
        scorer_(tagger.templates(), tagger.model()),
        windows_(*tagger.classifier_) {}

  void start(const Batch& batch) override {
    scorer_.start(batch);
    if (tagger_.words_) words_ = batch[*tagger_.words_];
  }

  // Inside a span a MEMM has little choice, so going on costs it nothing. Were the recall bias left
  // out of Z, every step spent there would gain that much, and spans would run on.
  void set_recall_bias(float bias) override {
    recall_bias_ = bias;
    if (tagger_.window_ == Window::both_sides) return;
    windows_.set_penalty({tagger_.label_set().outside(), bias});
  }

 private:
  void prepare(Indices units) override {
    first_unit_ = units.first();
    windows_.set(scorer_.score(units));
  }

  std::span<const Label> candidates(std::size_t t) override {
    if (words_) {
      const auto word = words_->hash(first_unit_ + static_cast<std::uint32_t>(t));
      if (const auto known = tagger_.dictionary_.labels_of(word); !known.empty()) return known;
    }
    if (tagger_.window_ != Window::both_sides || beam() == 0) return {};
    // Such a label is scored one step late, so the search cannot yet tell which are hopeless.
    const std::span<const float> unaided = windows_.unaided(t);
    logs_.assign(unaided.begin(), unaided.end());
    const Label outside = tagger_.label_set().outside();
    if (outside != no_label) logs_[outside] -= recall_bias_;
    const auto floor = static_cast<float>(std::ranges::max(logs_) - std::log(beam()));
    likely_.clear();
    for (Label y = 0; y < logs_.size(); ++y) {
      if (logs_[y] >= floor) likely_.push_back(y);
    }
    return likely_;
  }

  void score(std::size_t t, Label before, Label previous, std::span<const Label> next,
             std::span<float> out) override {
    windows_.score(t, before, previous, next, out);
  }

  const LocalTagger& tagger_;
  Scorer scorer_;
  WindowScores windows_;
  std::optional<Layer> words_;
  std::uint32_t first_unit_ = 0;
  float recall_bias_ = 0;
  std::vector<float> logs_;
  std::vector<Label> likely_;
};

LocalTagger::LocalTagger(const Config& config, Window window)
    : FeatureTagger(config),
      window_(window),
      algorithm_(config[algorithm]),
      passes_(config[passes]),
      settings_{.l1 = config[l1],
                .l2 = config[l2].value_or(algorithm_ == "lbfgs" ? 0.1 : 0),
                .dropout = config[dropout]},
      only_seen_(config[pairs].value_or(algorithm_ == "online" ? "all" : "seen") == "seen"),
      beam_(beam_of(config)),
      min_count_(config[tag_dictionary]) {
  if (settings_.dropout.value_or(0) > 0 && algorithm_ != "online") {
    throw Error("'dropout' needs 'algorithm: online'; otherwise use 'l2'", config.place(dropout));
  }
  if (algorithm_ == "gis" && settings_.l1 > 0) {
    throw Error("'algorithm: gis' cannot honour 'l1'; use online or lbfgs", config.place(l1));
  }
  if (algorithm_ == "gis" && !only_seen_ && settings_.l2 == 0) {
    throw Error("with 'algorithm: gis', unseen pairs need an 'l2' above 0 to keep them finite",
                config.place(pairs));
  }
  if (min_count_) {
    words_ = config.reads("word", Kind::labels, Need::always, config.place(tag_dictionary));
  }
}

void LocalTagger::learn(const Lesson& lesson, BlobWriter& blob) const {
  if (words_) {
    if (lesson.labels.has_spans()) {
      throw Error(
          "these labels mark spans, and 'tag_dictionary' would keep a frequent word out of every "
          "new kind of span; remove it, or if O is a tag like any other, rename it with 'relabel'");
    }
    TagDictionary::save(lesson.training.batch()[*words_], lesson.gold, *min_count_, blob);
  }
  Contexts contexts(window_, lesson.labels.size());
  for (const Indices units : sequences_of(lesson.gold.view())) contexts.add(lesson.gold[units]);
  contexts.save(blob);
  fit(lesson, contexts, blob);
}

void LocalTagger::fit(const Lesson& lesson, const Contexts& contexts, BlobWriter& blob) const {
  const Training& training = lesson.training;
  const Examples examples(templates(), training.batch(), lesson.labels.size(),
                          contexts.row_count());
  const LocalClassifier classifier(contexts, lesson.labels.legal());
  const std::span<const Label> gold = lesson.gold[examples.view().units()];
  Objective objective = settings_;
  objective.l1 *= lesson.training.copies();
  objective.l2 *= lesson.training.copies();
  objective.make_loss = [&] {
    return std::make_unique<LocalLikelihood>(classifier, gold, LocalLikelihood::Factors());
  };
  objective.share = training.share();
  if (only_seen_) objective.trainable = seen_pairs(examples, lesson.gold);

  Matrix weights = examples.zero_weights();
  if (algorithm_ == "online") {
    train_online(examples, objective, passes_, training.seed(), training.host(), weights);
  } else if (algorithm_ == "lbfgs") {
    train_lbfgs(examples, objective, passes_, training.host(), weights);
  } else {
    train_gis(examples, classifier, gold, std::move(objective), passes_, training.host(), weights);
  }
  LinearModel::save(examples, weights, storage(), blob);
}

void LocalTagger::restore(BlobReader& blob) {
  if (words_) dictionary_ = TagDictionary(blob, label_set().size());
  contexts_ = Contexts(window_, label_set().size(), blob);
  FeatureTagger::restore(blob);
  classifier_.emplace(contexts_, label_set().legal());
}

std::unique_ptr<Decoder> LocalTagger::make_decoder() const {
  return std::make_unique<WindowDecoder>(*this);
}

std::vector<std::size_t> LocalTagger::transition_rows_at(std::span<const Label> path,
                                                         std::size_t t) const {
  const Contexts::Rows rows = contexts_.rows_of(contexts_.at(path, t));
  return {rows.begin(), rows.end()};
}

}  // namespace tagline::maxent

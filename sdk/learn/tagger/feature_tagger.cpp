#include <tagline/learn/feature_tagger.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/tagger/pruned_chain.hpp>

namespace tagline::learn {
namespace {

// `Chain` is a ChainDecoder or a PrunedDecoder.
template <class Chain>
class LinearDecoder final : public Chain {
 public:
  LinearDecoder(Scorer scorer, std::optional<HiddenScorer> hidden, const auto&... of_chain)
      : Chain(of_chain...), scorer_(std::move(scorer)), hidden_(std::move(hidden)) {}

  void start(const Batch& batch) override {
    scorer_.start(batch);
    if (hidden_) hidden_->start(batch);
  }

 private:
  const Scores& score(Indices units) override {
    Scores& scores = scorer_.score(units);
    if (hidden_) hidden_->add_scores(units, scores.emissions);
    return scores;
  }

  Scorer scorer_;
  std::optional<HiddenScorer> hidden_;
};

Attributes names_of_features(const Features& features, const Batch& batch) {
  const Extractor extractor(features, batch);
  const std::string bias = Template().text();
  Attributes names;
  KeyTable symbols;
  const auto add_names = [&](std::uint32_t number, Site site) {
    if (features.text(number) == bias) return;
    extractor.describe(number, site, [&](std::uint64_t key, float value, std::string_view strings) {
      const Symbol name =
          symbols.number(key, [&] { names.symbol(features.text(number), strings); });
      value == 1 ? names.add(name) : names.add(name, value);
    });
  };
  for (const Indices units : sequences_of(batch.view())) {
    for (const auto unit : units) {
      for (const auto number : extractor.observation_templates()) add_names(number, {units, unit});
      names.end_unit();
    }
  }
  return names;
}

}  // namespace

FeatureTagger::FeatureTagger(const Config& config, bool has_bias)
    : Tagger(config),
      storage_{.prune = static_cast<float>(config[prune]),
               .keeps_names = config[feature_names],
               .quantises = config[quantise] && config[prune] > 0},
      names_(config.writes("features", Kind::attributes)) {
  const std::optional<FileText> file = config[template_file];
  if (file && !config[features].empty()) {
    throw Error("'template_file' takes the place of 'features'; keep just one of them",
                config.place(template_file));
  }
  templates_.add_listed(config, features);
  try {
    for (const Template& each : parse_crfpp(file ? file->text : "", config.pipeline_inputs())) {
      templates_.add(each, config, config.place(template_file));
    }
  } catch (const Error& error) {
    throw Error(error.what(), config.place(template_file));
  }
  if (templates_.size() == 0) {
    throw Error("it has no features; list some, as in features: ['word[-2..2]']",
                file ? config.place(template_file) : config.place(features));
  }
  if (has_bias) templates_.add({}, config, nullptr);
}

Examples FeatureTagger::examples_of(const Lesson& lesson) const {
  return {templates_, lesson.training.batch(), lesson.labels.size(),
          transition_rows(lesson.labels.size())};
}

void FeatureTagger::restore(BlobReader& blob) {
  model_ = LinearModel(blob, column_count(), transition_rows(column_count()));
  if (hidden_templates_.size() > 0) hidden_.emplace(blob, column_count());
}

std::unique_ptr<Decoder> FeatureTagger::make_decoder() const {
  std::optional<HiddenScorer> hidden;
  if (hidden_) hidden.emplace(hidden_templates_, *hidden_);
  Scorer scorer(templates_, model_);
  if (parts_) {
    return std::make_unique<LinearDecoder<PrunedDecoder>>(std::move(scorer), std::move(hidden),
                                                          label_set(), *parts_, pruning_);
  }
  return std::make_unique<LinearDecoder<ChainDecoder>>(std::move(scorer), std::move(hidden),
                                                       label_set());
}

void FeatureTagger::run(const Batch& batch, Output& out) const {
  Tagger::run(batch, out);
  if (out.wants(names_)) out.write(names_, names_of_features(templates_, batch));
}

}  // namespace tagline::learn

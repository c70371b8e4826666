#include <algorithm>
#include <cmath>
#include <tagline/learn/chain.hpp>
#include <tagline/learn/feature_tagger.hpp>
#include <tagline/learn/tagger/pruned_chain.hpp>
#include <tagline/plugin.hpp>

#include "columns.hpp"
#include "correction.hpp"
#include "early_stopping.hpp"
#include "induction.hpp"
#include "label_similarity.hpp"

namespace {

using namespace tagline;
using namespace tagline::crf;
using namespace tagline::learn;

// For large label sets. They were chosen on the dev data of treebanks, and of entities of 29 types.
constexpr std::uint32_t max_labels_of_exact_chain = 64;
constexpr int usual_candidates = 8;
constexpr float max_gap = 6;
constexpr double dropout_of_parts = 0.25;

// CRFsuite has no start or end weights, and with seen pairs none for a transition that is unseen.
void limit_transitions(const Gold& gold, bool to_seen, Matrix& trainable) {
  const std::size_t labels = trainable.columns();
  for (std::size_t x = to_seen ? 0 : start_row(labels); x < chain_rows(labels); ++x) {
    std::ranges::fill(trainable[x], 0);
  }
  for (const auto sequence : gold.view().sequences()) {
    const std::span<const Label> path = gold[gold.view().sequence(sequence)];
    for (std::size_t t = 1; t < path.size(); ++t) {
      if (path[t - 1] != no_label && path[t] != no_label) trainable[path[t - 1]][path[t]] = 1;
    }
  }
}

// Parts are seen far more often than whole labels are, and so are learnt sooner.
int usual_passes(const Examples& examples, const Columns& columns, double share, float speed) {
  const int usual = default_passes(examples, share);
  const int count = columns.parts ? std::max(std::min(usual, 8), usual / 2) : usual;
  return static_cast<int>(std::ceil(static_cast<float>(count) / speed));
}

class Crf final : public FeatureTagger, public Importer {
 public:
  static constexpr About about{"crf", "1.0", "A linear-chain conditional random field"};
  static constexpr std::uint32_t layout = 2;
  static constexpr bool can_continue = true;
  static constexpr ForeignFormat imports{CrfsuiteModel::signature, R"(
inputs: [attributes]
data: {main: {format: crfsuite}}
stages:
  label:
    use: crf
    learn: main.label
    features: ["attributes[0]"]
    like_crfsuite: true
    feature_names: true
)"};

  static constexpr auto algorithm =
      Option<std::string>{"algorithm", "online is fast; lbfgs finds the exact optimum", "online"}
          .one_of("online|lbfgs");
  static constexpr auto passes =
      Option<std::optional<int>>{
          "passes", "Passes over the data; by default online suits its size and lbfgs converges"}
          .between(1, 100000);
  static constexpr auto speed =
      Option<double>{"speed",
                     "Online, take larger steps, and by default this many times fewer passes", 1}
          .between(0.1, 10);
  static constexpr auto l1 =
      Option<double>{"l1", "The penalty on the sum of the weights' sizes, which zeroes most", 0}
          .between(0, 1e9);
  static constexpr auto l2 =
      Option<std::optional<double>>{
          "l2", "The penalty on the sum of the weights' squares; by default 0 online, 1 with lbfgs"}
          .between(0, 1e9);
  static constexpr auto dropout =
      Option<std::optional<double>>{"dropout",
                                    "The share of features hidden at each step; by default 0.1, "
                                    "and for spans more of rare ones"}
          .between(0, 0.9);
  static constexpr auto margin =
      Option<std::optional<double>>{
          "margin", "What the right label should win by in training; by default 3 online, else 0"}
          .between(0, 20);
  static constexpr auto pairs =
      Option<std::optional<std::string>>{
          "pairs", "Which feature-label pairs get a weight; by default all online, seen with lbfgs"}
          .one_of("all|seen");
  static constexpr Option<std::optional<bool>> kinship{
      "kinship",
      "Let span labels of one type or place learn from each other; by default where it can"};
  static constexpr auto patience =
      Option<std::optional<int>>{"patience",
                                 "Stop after this many passes with no gain on the dev data"}
          .between(1, 100000);
  static constexpr auto induce =
      Option<std::optional<int>>{
          "induce", "Choose up to this many features, from the templates and conjunctions of them"}
          .between(1, 100000000);
  static constexpr Option<bool> like_crfsuite{
      "like_crfsuite", "Train with no bias, start or end weights, and with every sequence legal",
      false};
  static constexpr Option<std::vector<std::string>> hidden{
      "hidden", "Templates that reach the labels through a hidden layer, such as vectors[-2..2]"};
  static constexpr auto hidden_units =
      Option<int>{"hidden_units", "The size of that layer, rounded up to a multiple of 8", 128}
          .between(1, 4096);
  static constexpr auto max_candidates =
      Option<std::optional<int>>{"max_candidates",
                                 "Score labels by their parts, and keep this many a token; 0 is "
                                 "the exact chain. By default 8 with over 64 labels"}
          .between(0, Columns::max_candidates);
  static constexpr auto options = std::tuple_cat(
      FeatureTagger::options,
      std::tuple{algorithm, passes, speed, l1, l2, dropout, margin, pairs, kinship, patience,
                 induce, like_crfsuite, hidden, hidden_units, max_candidates});

  explicit Crf(const Config& config)
      : FeatureTagger(config, !config[like_crfsuite]),
        is_online_(config[algorithm] == "online"),
        passes_(config[passes]),
        speed_(static_cast<float>(config[speed])),
        l1_(config[l1]),
        l2_(config[l2].value_or(is_online_ ? 0 : 1)),
        dropout_(config[dropout]),
        // Held out, a margin gains about 0.2 on chunks, POS and NER alike.
        margin_(static_cast<float>(config[margin].value_or(is_online_ ? 3 : 0))),
        only_seen_(config[pairs].value_or(is_online_ ? "all" : "seen") == "seen"),
        patience_(config[patience]),
        like_crfsuite_(config[like_crfsuite]),
        hidden_units_(static_cast<std::uint32_t>(padded(config[hidden_units]))),
        max_candidates_(config[max_candidates]) {
    if (config[induce]) induction_.emplace(templates(), *config[induce]);
    if (dropout_.value_or(0) > 0 && !is_online_) {
      throw Error("'dropout' needs 'algorithm: online'; with lbfgs, use 'l2'",
                  config.place(dropout));
    }
    const bool can_share_steps = is_online_ && !only_seen_ && l1_ == 0 && l2_ == 0;
    shares_steps_ = config[kinship].value_or(can_share_steps && !like_crfsuite_);
    if (shares_steps_ && !can_share_steps) {
      throw Error("'kinship' needs 'algorithm: online' and 'pairs: all', with no 'l1' or 'l2'",
                  config.place(kinship));
    }
    if (!is_online_ || only_seen_ || induction_ || like_crfsuite_) {
      if (max_candidates_.value_or(0) > 0) {
        throw Error(
            "'max_candidates' needs 'algorithm: online' and 'pairs: all', with no 'induce' or "
            "'like_crfsuite'",
            config.place(max_candidates));
      }
      max_candidates_ = 0;
    }
    if (induction_) keep_templates_of_features();
    hidden_templates().add_listed(config, hidden, false);
    if (hidden_templates().size() == 0) return;
    hidden_templates().add({}, config, nullptr);
    if (!is_online_ || patience_ || induction_) {
      throw Error("'hidden' needs 'algorithm: online', with no 'patience' or 'induce'",
                  config.place(hidden));
    }
  }

  bool uses_dev() const override { return patience_.has_value(); }

  void inspect(std::uint32_t top, Report& report) const override {
    FeatureTagger::inspect(top, report);
    if (induction_) induction_->inspect(model(), label_set(), top, report);
  }

  void convert(std::string_view file, BlobWriter& blob) const override {
    const CrfsuiteModel model = CrfsuiteModel::read(file);
    save_labels(LabelSet(model.labels), blob);
    Columns(static_cast<std::uint32_t>(model.labels.size())).save(blob);
    LinearModel::save(templates(), model, blob);
  }

 private:
  bool learns_from_partial_labels() const override { return true; }

  void restore(BlobReader& blob) override {
    Columns columns(blob, label_set().size());
    if (columns.parts) set_parts(std::move(*columns.parts), columns.pruning);
    FeatureTagger::restore(blob);
    if (induction_) set_templates(induction_->templates_of(model()));
  }

  void learn(const Lesson& lesson, BlobWriter& blob) const override {
    const Training& training = lesson.training;
    if (patience_ && !training.has_dev()) {
      throw Error("'patience' needs dev data; give the data a 'dev' file, or set 'passes' instead");
    }
    std::optional<Columns> earlier_columns;
    std::optional<LinearModel> earlier;
    std::optional<HiddenLayer> earlier_hidden;
    if (std::optional<BlobReader> saved = lesson.earlier) {
      const std::uint32_t count =
          earlier_columns.emplace(*saved, lesson.earlier_label_count).size();
      earlier.emplace(*saved, count, chain_rows(count));
      if (!saved->is_at_end()) check_fit(earlier_hidden.emplace(*saved, count));
      if (!induction_) warn_of_lost_templates(*earlier, training.host());
    }
    const Columns columns = columns_of(lesson, earlier_columns);
    columns.save(blob);
    std::optional<Induced> induced;
    if (induction_) {
      induced = induction_->run(
          lesson, [&](const Examples& so_far) { return objective_of(lesson, so_far, columns); },
          earlier ? &*earlier : nullptr);
    }
    Examples examples = induced ? induced->examples_of(lesson)
                                : Examples(templates(), training.batch(), columns.size(),
                                           chain_rows(columns.size()));
    std::optional<RareRows> rare;
    if (columns.parts && !earlier && !patience_ && l1_ == 0 && l2_ == 0) {
      examples.set_rare_apart();
      rare.emplace(examples, columns.parts->of_units(lesson.gold));
    }
    Matrix weights = examples.zero_weights((patience_ ? 2 : 1) + (earlier ? 3 : 0));
    Objective objective = objective_of(lesson, examples, columns);
    objective.rare = rare ? &*rare : nullptr;
    std::optional<EarlyStopping> stopping;
    if (patience_) {
      stopping.emplace(lesson, examples, *patience_, columns);
      objective.go_on = [&](const Matrix& now) { return stopping->go_on(now); };
    }
    std::optional<Correction> correction;
    if (earlier) {
      correction.emplace(*earlier, temperature(), examples, lesson);
      correction->adapt(objective);
    }
    std::optional<HiddenWeights> layer;
    if (hidden_templates().size() > 0) {
      objective.hidden =
          &layer.emplace(hidden_templates(), training.batch(), hidden_units_, columns.size());
    }
    if (layer && earlier_hidden) {
      earlier_hidden->copy_weights(*layer);
      layer->output.add(layer->output, temperature() - 1);
      layer->is_fixed = true;
    }
    if (is_online_) {
      const int count = passes_.value_or(usual_passes(examples, columns, training.share(), speed_));
      train_online(examples, objective, count, training.seed(), training.host(), weights);
    } else {
      train_lbfgs(examples, objective, passes_, training.host(), weights);
    }
    if (correction) weights.add(correction->earlier());
    if (stopping && !stopping->best().empty()) weights = stopping->best();
    weights.add(weights, 1 / temperature() - 1);
    if (rare) rare->scale(1 / temperature());
    LinearModel::save(examples, weights, storage(), blob, earlier ? &*earlier : nullptr,
                      objective.rare);
    if (!layer) return;
    layer->output.add(layer->output, 1 / temperature() - 1);
    HiddenLayer::save(*layer, blob, earlier_hidden ? &*earlier_hidden : nullptr);
  }

  float temperature() const { return temperature_of(margin_); }

  // A model that is continued keeps its kind of columns.
  Columns columns_of(const Lesson& lesson, const std::optional<Columns>& earlier) const {
    Columns columns(lesson.labels.size());
    const bool is_large =
        earlier ? earlier->parts.has_value() : lesson.labels.size() > max_labels_of_exact_chain;
    const std::size_t count = max_candidates_.value_or(is_large ? usual_candidates : 0);
    if (earlier && is_large != (count > 0)) {
      throw Error(
          is_large ? "the model that it continues scores labels by their parts, which needs "
                     "'max_candidates' above 0, 'algorithm: online' and 'pairs: all'"
                   : "the model that it continues is an exact chain; leave out 'max_candidates'");
    }
    if (count == 0) return columns;
    columns.parts.emplace(lesson.labels, lesson.gold, earlier ? &*earlier->parts : nullptr);
    columns.pruning = {count, max_gap};
    return columns;
  }

  void check_fit(const HiddenLayer& earlier) const {
    const auto& texts = earlier.input().observations().template_texts();
    if (earlier.units() == hidden_units_ &&
        std::ranges::all_of(texts, [&](auto text) { return hidden_templates().has(text); })) {
      return;
    }
    throw Error(
        "the model that it continues has another hidden layer; give 'hidden' and "
        "'hidden_units' as that model has them");
  }

  void warn_of_lost_templates(const LinearModel& earlier, const Host& host) const {
    for (const std::string_view text : earlier.observations().template_texts()) {
      if (templates().has(text)) continue;
      host.warn("the model that it continues has the template " + std::string(text) +
                ", which is lost; list it under 'features', or set 'induce' if it was induced");
    }
  }

  std::unique_ptr<Loss> loss_of(const Lesson& lesson, const Columns& columns) const {
    if (columns.parts) {
      const Pruning pruning{columns.pruning.max_candidates,
                            columns.pruning.max_gap * temperature()};
      return std::make_unique<PrunedLikelihood>(lesson.gold, lesson.labels, *columns.parts, pruning,
                                                margin_);
    }
    const std::size_t labels = lesson.labels.size();
    return std::make_unique<ChainLikelihood>(
        lesson.gold, like_crfsuite_ ? Matrix(chain_rows(labels), labels) : lesson.labels.legal(),
        margin_);
  }

  Objective objective_of(const Lesson& lesson, const Examples& examples,
                         const Columns& columns) const {
    Objective objective{.make_loss = [this, &lesson, &columns] { return loss_of(lesson, columns); },
                        .l1 = l1_ * lesson.training.copies(),
                        .l2 = l2_ * lesson.training.copies(),
                        .dropout = dropout_,
                        .share = lesson.training.share()};
    objective.speed = std::cbrt(speed_ * speed_);  // chosen on held-out chunks
    // Held out, this finds more unseen entities and morphology, but costs parts of speech a little.
    objective.hides_rare_features = !dropout_ && (lesson.labels.has_spans() || columns.parts);
    if (columns.parts && !dropout_) objective.dropout = dropout_of_parts;
    if (lesson.labels.has_spans() && shares_steps_ && !columns.parts) {
      objective.similarity = label_similarity(lesson.labels);
    }
    if (only_seen_) {
      objective.trainable = seen_pairs(examples, lesson.gold);
    } else if (like_crfsuite_) {
      objective.trainable = examples.zero_weights(2);
      for (std::size_t row = 0; row < examples.rows(); ++row) {
        std::ranges::fill(objective.trainable[row], 1);
      }
    }
    if (like_crfsuite_) limit_transitions(lesson.gold, only_seen_, objective.trainable);
    return objective;
  }

  bool is_online_;
  std::optional<int> passes_;
  float speed_;
  double l1_;
  double l2_;
  std::optional<double> dropout_;
  float margin_;
  bool only_seen_;
  std::optional<int> patience_;
  bool like_crfsuite_;
  std::uint32_t hidden_units_;
  std::optional<int> max_candidates_;
  bool shares_steps_ = false;
  std::optional<Induction> induction_;
};

}  // namespace

TAGLINE_PLUGIN(Crf)

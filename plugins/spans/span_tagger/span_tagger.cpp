#include <algorithm>
#include <array>
#include <tagline/labels/spans.hpp>
#include <tagline/learn/tagger/calibration.hpp>
#include <tagline/learn/tagger/diagnostics.hpp>
#include <tagline/plugin.hpp>

#include "likelihood.hpp"
#include "model.hpp"

namespace tagline::span_tagger {
namespace {

using namespace learn;

// These were chosen on the dev data of nested and of flat corpora.
constexpr float floor_of_candidates = -5;
constexpr double dropout_of_span_features = 0.25;
constexpr float speed_of_token_features = 0.4F;
constexpr std::uint32_t hidden_units = 128;
constexpr float speed_of_span_features = 0.5F;
constexpr std::uint32_t max_columns_of_dense_rows = 64;
constexpr float min_weight = 0.03F;

class SpanTagger final : public Stage,
                         public LearnsFromGold,
                         public Calibratable,
                         public Inspectable {
 public:
  static constexpr About about{
      "span-tagger", "1.0",
      "A conditional random field over spans, which may lie inside one another"};
  static constexpr Option<std::vector<std::string>> features{
      "features", "Templates for a span's first and last token, and for each of its tokens"};
  static constexpr Option<std::vector<std::string>> span_features{
      "span_features", "Templates for the whole span, such as form.lower(span) and length(span)"};
  static constexpr Option<std::vector<std::string>> hidden{
      "hidden", "Templates for tokens that pass through a hidden layer, such as vectors[-2..2]"};
  static constexpr auto passes =
      Option<std::optional<int>>{"passes", "Passes over the data; by default it suits their size"}
          .between(1, 100000);
  static constexpr auto dropout =
      Option<double>{"dropout", "The share of features hidden at each step; more of rare ones",
                     0.25}
          .between(0, 0.9);
  static constexpr auto margin =
      Option<double>{"margin", "What the right spans should win by in training", 4}.between(0, 20);
  static constexpr auto threshold =
      Option<double>{"threshold",
                     "The least probability of a span, before calibration; lower finds more", 0.4}
          .between(0.01, 1)
          .at_run_time();
  static constexpr auto options = std::tuple{
      features, span_features, hidden, passes, dropout, margin, threshold, feature_names_option};

  explicit SpanTagger(const Config& config)
      : templates_{.spans = SpanFeatures(config, span_features)},
        passes_(config[passes]),
        dropout_(config[dropout]),
        margin_(static_cast<float>(config[margin])),
        threshold_(config[threshold]),
        storage_{
            .prune = min_weight, .keeps_names = config[feature_names_option], .quantises = true},
        spans_(config.writes(Kind::spans)) {
    templates_.tokens.add_listed(config, features, false);
    if (templates_.tokens.size() == 0) {
      throw Error("it has no features; list some, as in features: ['word[-2..2]']",
                  config.place(features));
    }
    templates_.tokens.add({}, config, nullptr);
    templates_.hidden.add_listed(config, hidden, false);
    if (templates_.hidden.size() > 0) templates_.hidden.add({}, config, nullptr);
  }

  void train(const Training& training, BlobWriter& blob) const override {
    const GoldSpans gold(training);
    const Batch batch = training.batch();
    const Columns columns = gold.columns();
    Examples examples(templates_.tokens, batch, columns.size(), columns.types + 1);
    std::optional<RareRows> rare;
    if (columns.size() > max_columns_of_dense_rows) {
      examples.set_rare_apart();
      rare.emplace(examples, gold.columns_of_units());
    }
    std::optional<HiddenWeights> layer;
    if (templates_.hidden.size() > 0)
      layer.emplace(templates_.hidden, batch, hidden_units, columns.size());
    WholeSpans whole{{templates_.spans, batch},
                     SparseLearner(dropout_of_span_features, speed_of_span_features)};
    count_gold_features(gold, batch.view(), whole);

    // A margin inflates the weights, and so the probabilities; this undoes it as crf does.
    const float temperature = temperature_of(margin_);
    const int pass_count = passes_.value_or(default_passes(examples, training.share()));
    const Objective objective{
        .make_loss =
            [&] {
              return std::make_unique<TreeLikelihood>(
                  gold, Limits{gold.longest(), floor_of_candidates * temperature}, margin_, whole,
                  1.0 * pass_count * batch.view().sequences().size(), training.seed());
            },
        .dropout = dropout_,
        .hides_rare_features = true,
        .speed = speed_of_token_features,
        .hidden = layer ? &*layer : nullptr,
        .rare = rare ? &*rare : nullptr};
    Matrix weights = examples.zero_weights();
    train_online(examples, objective, pass_count, training.seed(), training.host(), weights);

    weights.add(weights, 1 / temperature - 1);
    if (rare) rare->scale(1 / temperature);
    blob.texts(gold.types());
    blob.value(Limits{gold.longest(), floor_of_candidates});
    LinearModel::save(examples, weights, storage_, blob, nullptr, objective.rare);
    whole.weights.save(columns.block_size(), 1 / temperature, min_weight, blob);
    if (!layer) return;
    layer->output.add(layer->output, 1 / temperature - 1);
    HiddenLayer::save(*layer, blob, nullptr);
  }

  void load(BlobReader& blob) override { model_ = Model(blob, templates_.hidden.size() > 0); }

  // On all the spans that any usual threshold lets through.
  void calibrate(const Training& held_out, BlobWriter& blob) const override {
    constexpr double lowest = 0.1;
    Decoder decoder(templates_, model_);
    decoder.start(held_out.batch());
    const Layer tags = held_out.gold();
    labels::SpanReader reader(held_out.gold_spans());
    Outcomes outcomes;
    for (const auto sequence : tags.view().sequences()) {
      const Indices units = tags.view().sequence(sequence);
      const std::span<const Span> gold = reader.read(sequence);
      for (const auto& [span, probability] : decoder.find(units, lowest)) {
        const auto is_same = [&, found = span](Span right) {
          return right.begin == found.begin && right.end == found.end &&
                 reader.type_of(right) == model_.types[found.type];
        };
        if (tags.text(units.first() + span.begin) != labels::unknown_label)
          outcomes.add(probability, span.end - span.begin, std::ranges::any_of(gold, is_same));
      }
    }
    std::optional<BlobReader> earlier = held_out.previous();
    Calibration calibration = earlier ? Calibration(*earlier) : Calibration();
    calibration.curves[Calibration::span] = outcomes.fit(calibration.curves[Calibration::span]);
    calibration.save(blob);
  }

  void load_calibration(BlobReader& blob) override {
    curve_ = Calibration(blob).curves[Calibration::span];
  }

  void run(const Batch& batch, Output& out) const override {
    auto& decoder = out.scratch().get<Decoder>(templates_, model_);
    decoder.start(batch);
    Spans spans;
    for (const std::string_view type : model_.types) spans.symbol(type);
    for (const Indices units : sequences_of(batch.view())) {
      for (const auto& [span, probability] : decoder.find(units, threshold_)) {
        const Range range{units.first() + span.begin, units.first() + span.end};
        if (!out.wants_scores(spans_)) {
          spans.add(span.type, range);
          continue;
        }
        // The comparison keeps out the NaN of a damaged model.
        const double score = curve_(probability, span.end - span.begin);
        spans.add(span.type, range, score > 0 ? static_cast<float>(score) : 0);
      }
      spans.end_sequence();
      if (out.wants_scores(spans_)) spans.add_sequence_score(sequence_score(decoder));
    }
    out.write(spans_, spans);
  }

  void inspect(std::uint32_t top, Report& report) const override {
    constexpr std::array<std::string_view, Columns::blocks> roles{
        "first: ", "last: ", "within: ", "alone: "};
    const Columns columns = model_.columns();
    std::vector<Ranking> strongest(columns.types, Ranking(top));
    double count = 0;
    model_.tokens.observations().for_each([&](const NamedWeights::Feature& feature) {
      ++count;
      for (const auto role : Indices(0, Columns::blocks)) {
        for (const auto type : Indices(0, columns.types)) {
          const float weight = feature.weights[0][columns.of(role, type)];
          strongest[type].offer(weight, weight,
                                [&] { return std::string(roles[role]) + feature.name(); });
        }
      }
    });
    Matrix weights;
    model_.spans.for_each([&](std::uint64_t key, WeightTable::Row row) {
      ++count;
      weights.reset(1, columns.block_size());
      model_.spans.add(row, 1, weights.data());
      for (const auto type : Indices(0, columns.types))
        strongest[type].offer(weights[0][type], weights[0][type], [&] { return hashed_name(key); });
    });
    report.text(std::to_string(static_cast<std::size_t>(count)) + " features; spans of up to " +
                std::to_string(model_.limits.longest) + " tokens\n");
    report.number({"features"}, count);
    report.number({"longest_span"}, model_.limits.longest);
    for (const auto type : Indices(0, columns.types)) {
      strongest[type].show("strongest features: " + std::string(model_.types[type]), report,
                           "strongest", model_.types[type]);
    }
  }

  void name_features(const Batch& batch, Naming& naming) const override {
    name_keys(templates_.tokens, batch, naming);
    Decoder decoder(templates_, model_);
    decoder.start(batch);
    for (const Indices units : sequences_of(batch.view())) {
      if (units.empty() || naming.is_done()) continue;
      decoder.find(units, 1);
      decoder.extractor().name_keys(units, decoder.candidates().ranges, naming);
    }
  }

 private:
  // As if the spans were independent: each likely one is right, and each other is wrong.
  float sequence_score(const Decoder& decoder) const {
    double product = 1;
    for (const auto& [span, probability] : decoder.possible()) {
      const double score = curve_(probability, span.end - span.begin);
      product *= probability > threshold_ ? score : 1 - score;
    }
    return product > 0 ? static_cast<float>(product) : 0;
  }

  static void count_gold_features(const GoldSpans& gold, View view, WholeSpans& whole) {
    std::vector<Range> ranges;
    for (const Indices units : sequences_of(view)) {
      ranges.clear();
      for (const Span span : gold.of(units)) ranges.push_back({span.begin, span.end});
      whole.extractor.start(units, ranges);
      whole.weights.count(whole.extractor.all_keys());
    }
  }

  Templates templates_;
  std::optional<int> passes_;
  double dropout_;
  float margin_;
  double threshold_;
  Storage storage_;
  Writes spans_;
  Model model_;
  CalibrationCurve curve_;
};

}  // namespace
}  // namespace tagline::span_tagger

TAGLINE_PLUGIN(tagline::span_tagger::SpanTagger)

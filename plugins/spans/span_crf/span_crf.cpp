#include <algorithm>
#include <array>
#include <tagline/labels/spans.hpp>
#include <tagline/learn/features/span_features.hpp>
#include <tagline/learn/tagger/diagnostics.hpp>
#include <tagline/learn/weights/linear_model.hpp>
#include <tagline/plugin.hpp>

#include "likelihood.hpp"

namespace tagline::span_crf {
namespace {

using namespace learn;

// Bounds the candidates of each token.
constexpr std::uint32_t max_span_units = 100;

// The spans of a column of tags, for each sequence, with positions that count from its start.
struct GoldSpans {
  std::string type;
  std::uint32_t longest = 0;
  std::vector<std::vector<labels::Span>> spans;
};

GoldSpans read_gold(Layer column) {
  if (column.kind() != Kind::labels) {
    throw Error("'learn' must name a column with one label for each token");
  }
  const labels::TagSet tag_set(column);
  if (!tag_set.has_spans() || tag_set.types().size() != 1) {
    throw Error(
        "'learn' must name a column with spans of one type, such as B-R I-R O; turn any other "
        "types into O with 'relabel'");
  }
  GoldSpans gold{.type = tag_set.types()[0]};
  labels::SpanReader reader(column, tag_set);
  for (const auto sequence : column.view().sequences()) {
    const auto fault = [&](const std::string& what) {
      return Error("training sentence " + std::to_string(sequence + 1) + " has " + what +
                   ", which span-crf cannot learn from; fix it, or use crf");
    };
    for (const auto unit : column.view().sequence(sequence)) {
      if (column.text(unit) == labels::unknown_label) throw fault("the unknown label '?'");
    }
    gold.spans.emplace_back();
    for (const labels::Span span : reader.read(sequence)) {
      gold.spans.back().push_back(span);
      gold.longest = std::max(gold.longest, span.end - span.begin);
    }
    if (gold.longest > max_span_units) {
      throw fault("a span of over " + std::to_string(max_span_units) + " tokens");
    }
  }
  return gold;
}

class SpanCrf final : public Stage, public LearnsFromGold, public Inspectable {
 public:
  static constexpr About about{
      "span-crf", "1.0", "A conditional random field that finds one span a sequence, or none"};
  static constexpr Option<std::vector<std::string>> features{
      "features", "Templates for the tokens at the span's begin, inside, end and outside"};
  static constexpr Option<std::vector<std::string>> span_features{
      "span_features", "Templates for the whole span, such as pos(span) and word(span..arg1)"};
  static constexpr Option<std::string> anchors{
      "anchors", "The labels layer in which to find the ends of paths, such as arg1", "word"};
  static constexpr auto passes =
      Option<std::optional<int>>{"passes", "Passes over the data; by default it suits their size"}
          .between(1, 100000);
  static constexpr auto l2 =
      Option<double>{"l2", "The penalty on the sum of the weights' squares", 0}.between(0, 1e9);
  static constexpr auto margin =
      Option<double>{"margin", "What the right candidate should win by in training", 3}.between(0,
                                                                                                20);
  static constexpr auto recall_bias =
      Option<double>{"recall_bias", "Taken from the score of no span: above 0 finds more spans", 0}
          .between(-100, 100)
          .at_run_time();
  static constexpr auto options = std::tuple{
      features, span_features, anchors, passes, l2, margin, recall_bias, feature_names_option};
  // From 2 on, the span features may have no names.
  static constexpr std::uint32_t layout = 2;

  explicit SpanCrf(const Config& config)
      : span_features_(config, span_features, &anchors),
        passes_(config[passes]),
        l2_(config[l2]),
        margin_(config[margin]),
        recall_bias_(config[recall_bias]),
        storage_{.keeps_names = config[feature_names_option]},
        spans_(config.writes(Kind::spans)) {
    token_features_.add_listed(config, features, false);
    if (token_features_.size() == 0 && span_features_.size() == 0) {
      throw Error("it has no features; list some, as in features: ['word[-2..2]']",
                  config.place(features));
    }
    token_features_.add({}, config, nullptr);
  }

  void train(const Training& training, BlobWriter& blob) const override {
    const GoldSpans gold = read_gold(training.gold());
    const Batch batch = training.batch();
    blob.text(gold.type);
    blob.value(gold.longest);
    const auto [rows, row_count] = save_span_features(batch, gold, blob);
    const Cases cases = cases_of(batch, gold, rows);

    const Examples examples(token_features_, batch, role_count, row_count);
    Matrix weights = examples.zero_weights();
    const Objective objective{
        .make_loss = [&] { return std::make_unique<SpanLikelihood>(cases, gold.longest, margin_); },
        .l2 = l2_ * training.copies()};
    train_online(examples, objective, passes_, training.seed(), training.host(), weights);
    // A margin inflates the weights, and so the probabilities; this undoes it as crf does.
    weights.add(weights, static_cast<float>(1 / temperature_of(margin_) - 1));
    LinearModel::save(examples, weights, storage_, blob);
  }

  void load(BlobReader& blob) override {
    type_ = blob.text();
    longest_ = blob.value<std::uint32_t>();
    keys_ = blob.array<std::uint64_t>();
    names_ = blob.texts();
    BlobReader::require(longest_ <= max_span_units &&
                        (names_.empty() || names_.size() == keys_.size()));
    for (const std::string_view name : names_) blob.mark_name(name);
    if (!names_.empty() && names_[0].starts_with(erased_name)) names_.clear();
    rows_ = {};
    for (std::uint32_t row = 0; row < keys_.size(); ++row) rows_.insert(keys_[row], row);
    model_ = LinearModel(blob, role_count, keys_.size());
  }

  void run(const Batch& batch, Output& out) const override {
    auto& scorer = out.scratch().get<Scorer>(token_features_, model_);
    scorer.start(batch);
    SpanExtractor extractor(span_features_, batch);
    Candidates candidates(longest_);
    std::vector<Hit> hits;
    Spans found;
    const Symbol type = found.symbol(type_);
    for (const auto sequence : batch.view().sequences()) {
      if (const Indices units = batch.view().sequence(sequence); !units.empty()) {
        find_hits(units, rows_, extractor, candidates, hits);
        const std::span<double> scores = candidates.score(scorer.score(units), hits);
        scores[Candidates::none] -= recall_bias_;
        const auto best =
            static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
        const auto [begin, end] = candidates.spans()[best];
        const Range range{units.first() + begin, units.first() + end};
        if (best != Candidates::none && out.wants_scores(spans_)) {
          normalise(scores);
          // The comparison keeps out the NaN of a damaged model.
          found.add(type, range, scores[best] > 0 ? static_cast<float>(scores[best]) : 0);
        } else if (best != Candidates::none) {
          found.add(type, range);
        }
      }
      found.end_sequence();
    }
    out.write(spans_, found);
  }

  void inspect(std::uint32_t top, Report& report) const override {
    constexpr std::array<std::string_view, role_count + 1> places{"begin", "inside", "end",
                                                                  "outside", "span"};
    std::vector<Ranking> strongest(places.size(), Ranking(top));
    std::size_t count = keys_.size();
    model_.observations().for_each([&](const NamedWeights::Feature& feature) {
      ++count;
      for (std::size_t role = 0; role < role_count; ++role) {
        const float weight = feature.weights[0][role];
        strongest[role].offer(weight, weight, [&] { return feature.name(); });
      }
    });
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const float weight = model_.transitions()[i][0];
      strongest.back().offer(weight, weight, [&] {
        return names_.empty() ? hashed_name(keys_[i]) : std::string(names_[i]);
      });
    }
    report.text(std::to_string(count) + " features; spans of " + std::string(type_) + ", up to " +
                std::to_string(longest_) + " tokens long\n");
    report.number({"features"}, static_cast<double>(count));
    report.number({"longest_span"}, longest_);
    for (std::size_t i = 0; i < places.size(); ++i) {
      strongest[i].show("strongest features: " + std::string(places[i]), report, "strongest",
                        places[i]);
    }
  }

  void name_features(const Batch& batch, Naming& naming) const override {
    name_keys(token_features_, batch, naming);
    SpanExtractor extractor(span_features_, batch);
    Candidates candidates(longest_);
    for (const auto sequence : batch.view().sequences()) {
      const Indices units = batch.view().sequence(sequence);
      if (units.empty() || naming.is_done()) continue;
      candidates.list(units.size());
      extractor.name_keys(units, candidates.spans().subspan(1), naming);
    }
  }

 private:
  // Only what some right span has gets a weight. Returns those features' rows, and their number.
  std::pair<KeyTable, std::size_t> save_span_features(const Batch& batch, const GoldSpans& gold,
                                                      BlobWriter& blob) const {
    SpanExtractor extractor(span_features_, batch);
    KeyTable rows;
    std::vector<std::uint64_t> keys;
    std::vector<std::string> names;
    for (const auto sequence : batch.view().sequences()) {
      for (const labels::Span span : gold.spans[sequence]) {
        const Range range{span.begin, span.end};
        extractor.start(batch.view().sequence(sequence), {&range, 1});
        for (const auto number : Indices(0, span_features_.size())) {
          const std::uint64_t key = extractor.keys(number)[0];
          rows.number(key, [&] {
            keys.push_back(key);
            if (storage_.keeps_names) names.push_back(extractor.name(number, range));
          });
        }
      }
    }
    blob.array(keys);
    blob.texts(names);
    return {std::move(rows), keys.size()};
  }

  Cases cases_of(const Batch& batch, const GoldSpans& gold, const KeyTable& rows) const {
    SpanExtractor extractor(span_features_, batch);
    Candidates candidates(gold.longest);
    Cases cases;
    for (const auto sequence : batch.view().sequences()) {
      const Indices units = batch.view().sequence(sequence);
      if (units.empty()) continue;
      Case& made = cases[units.first()];
      find_hits(units, rows, extractor, candidates, made.hits);
      for (const labels::Span span : gold.spans[sequence]) {
        made.right.push_back(candidates.find({span.begin, span.end}));
      }
      if (made.right.empty()) made.right.push_back(Candidates::none);
    }
    return cases;
  }

  // Lists a sequence's candidates, and those of their features that have rows.
  void find_hits(Indices units, const KeyTable& rows, SpanExtractor& extractor,
                 Candidates& candidates, std::vector<Hit>& hits) const {
    candidates.list(units.size());
    extractor.start(units, candidates.spans().subspan(1));
    hits.clear();
    for (const auto number : Indices(0, span_features_.size())) {
      std::uint32_t candidate = Candidates::none;
      for (const std::uint64_t key : extractor.keys(number)) {
        const Hit hit{++candidate, rows.find(key)};
        if (hit.row != KeyTable::absent) hits.push_back(hit);
      }
    }
  }

  Features token_features_;
  SpanFeatures span_features_;
  std::optional<int> passes_;
  double l2_;
  double margin_;
  double recall_bias_;
  Storage storage_;
  Writes spans_;

  std::string_view type_;
  std::uint32_t longest_ = 0;
  KeyTable rows_;                        // of the span features, among the transition rows
  std::span<const std::uint64_t> keys_;  // by row
  std::vector<std::string_view> names_;  // likewise, or none
  LinearModel model_;
};

}  // namespace
}  // namespace tagline::span_crf

TAGLINE_PLUGIN(tagline::span_crf::SpanCrf)

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tagline/learn/tagger/nbest_layer.hpp>
#include <tagline/learn/tagger/tagger.hpp>

#include "tagger/labeller.hpp"
#include "tagger/probabilities.hpp"

namespace tagline::learn {
namespace {

// Less likely labels are left out of STAGE.marginals.
constexpr float min_marginal = 1e-4F;

// The version of what this library writes into a blob. It is apart from the plugin's `layout`,
// which a third party raises for changes of its own.
constexpr std::uint32_t library_layout = 2;

LabelSet read_labels(BlobReader& blob) {
  if (blob.value<std::uint32_t>() > library_layout) {
    throw Error("its data in the model file is damaged, or is from a later build of the plugin");
  }
  return LabelSet(blob);
}

// A wider beam may find a better path than the answer, and equal paths come in any order.
void put_first(std::span<const Label> answer, Decoder& decoder, std::size_t count,
               std::vector<RankedPath>& paths) {
  const auto found = std::ranges::find_if(
      paths, [&](const RankedPath& path) { return std::ranges::equal(path.labels, answer); });
  if (found != paths.end()) {
    std::rotate(paths.begin(), found, found + 1);
    return;
  }
  const double probability =
      std::max(as_probability(decoder.probability(0, answer)), std::numeric_limits<float>::min());
  paths.insert(paths.begin(), {{answer.begin(), answer.end()}, std::log(probability)});
  paths.resize(std::min(paths.size(), count));
}

void warn_of_idle_bias(float bias, const LabelSet& labels, const Host& host) {
  if (bias == 0 || labels.outside() != no_label) return;
  host.warn(
      "'recall_bias' has no effect, as it lowers the score of O and no label is O; set it to 0");
}

void refuse_unknown_labels(const Gold& gold) {
  for (const auto sequence : gold.view().sequences()) {
    if (gold.is_complete(gold.view().sequence(sequence))) continue;
    throw Error(fmt::format(
        "training sentence {} has the unknown label '?', which this backend cannot learn from; "
        "use crf, or give the label another name with 'relabel'",
        sequence + 1));
  }
}

}  // namespace

// Builds the layers that somebody wants. Among the spans and the marginals, a type's or a
// label's symbol is its number.
class Tagger::Results {
 public:
  // `decoder` finds the answers, and `judge` gives their scores.
  Results(const Tagger& tagger, Decoder& decoder, const Labeller& judge, Output& out)
      : tagger_(tagger), labels_(tagger.labels_), decoder_(decoder), judge_(judge), out_(out) {
    std::vector<std::optional<Symbol>> of_types(tagger.writes_types_ ? labels_.types().size() : 0);
    symbols_.reserve(labels_.size());
    for (Label label = 0; label < labels_.size(); ++label) {
      const labels::Tag tag = labels_.tag(label);
      const bool is_type = tagger.writes_types_ && has_type(labels_, label);
      if (is_type && !of_types[tag.type])
        of_types[tag.type] = best_.symbol(labels_.types()[tag.type]);
      symbols_.push_back(is_type ? *of_types[tag.type] : best_.symbol(labels_.name(label)));
      if (out.wants(tagger.marginals_)) marginals_.symbol(labels_.name(label));
    }
    if (out.wants(tagger.paths_)) paths_.labels = best_;
    for (const auto& type : labels_.types()) spans_.symbol(type);
  }

  void add(std::uint32_t sequence, Indices units, std::span<const Label> path) {
    if (out_.wants(tagger_.best_)) add_best(path);
    if (out_.wants(tagger_.spans_)) add_spans(units, path);
    add_sequence_score(path);
    if (units.empty()) return;
    if (out_.wants(tagger_.marginals_)) add_marginals(units);
    if (out_.wants(tagger_.paths_)) add_paths(sequence, units, path);
  }

  void write() {
    if (out_.wants(tagger_.best_)) out_.write(tagger_.best_, best_);
    if (out_.wants(tagger_.spans_)) out_.write(tagger_.spans_, spans_);
    if (out_.wants(tagger_.marginals_)) out_.write(tagger_.marginals_, marginals_);
    paths_.write(tagger_.paths_, out_);
  }

 private:
  float calibrated(Calibration::Subject subject, double raw, std::uint32_t length = 1) const {
    constexpr double certain = 1 - 1e-5;
    const float probability = as_probability(raw);
    if (!tagger_.calibration_ || (judge_.is_pinned() && raw > certain)) return probability;
    return as_probability(tagger_.calibration_->curves[subject](probability, length));
  }

  void add_best(std::span<const Label> path) {
    if (!out_.wants_scores(tagger_.best_) || path.empty()) {
      for (const Label label : path) best_.add(symbols_[label]);
      return;
    }
    for (std::size_t t = 0; t < path.size(); ++t) {
      const double raw =
          token_probability(judge_.decoder(), labels_, path, t, tagger_.writes_types_);
      best_.add(symbols_[path[t]], calibrated(Calibration::subject_of(labels_.tag(path[t])), raw));
    }
  }

  void add_spans(Indices units, std::span<const Label> path) {
    find_spans(labels_, path, tags_, found_);
    for (const labels::Span span : found_) {
      const Range range{units.first() + span.begin, units.first() + span.end};
      if (out_.wants_scores(tagger_.spans_)) {
        const double raw = span_probability(judge_.decoder(), labels_, path, span, run_);
        spans_.add(span.type, range, calibrated(Calibration::span, raw, span.end - span.begin));
      } else {
        spans_.add(span.type, range);
      }
    }
    spans_.end_sequence();
  }

  void add_sequence_score(std::span<const Label> path) {
    if (!out_.wants_scores(tagger_.best_) && !out_.wants_scores(tagger_.spans_)) return;
    const float score =
        path.empty()
            ? 1
            : calibrated(Calibration::sequence, judge_.decoder().probability(0, path), path.size());
    best_.add_sequence_score(score);
    spans_.add_sequence_score(score);
  }

  void add_marginals(Indices units) {
    const Matrix& marginals = decoder_.marginals();
    for (std::size_t t = 0; t < units.size(); ++t) {
      for (Label y = 0; y < labels_.size(); ++y) {
        if (marginals[t][y] >= min_marginal) marginals_.add(y, as_probability(marginals[t][y]));
      }
      marginals_.end_unit();
    }
  }

  void add_paths(std::uint32_t sequence, Indices units, std::span<const Label> answer) {
    decoder_.best_paths(tagger_.nbest_, ranked_);
    put_first(answer, decoder_, tagger_.nbest_, ranked_);
    for (auto path = ranked_.begin(); tagger_.writes_types_ && path != ranked_.end();) {
      for (Label& label : path->labels) label = symbols_[label];
      // Paths that differ only in where a span of one type divides now look alike.
      const bool is_new =
          std::ranges::find(ranked_.begin(), path, path->labels, &RankedPath::labels) == path;
      path = is_new ? path + 1 : ranked_.erase(path);
    }
    paths_.add(sequence, units, ranked_);
  }

  const Tagger& tagger_;
  const LabelSet& labels_;
  Decoder& decoder_;
  const Labeller& judge_;
  Output& out_;
  Labels best_;
  std::vector<Symbol>
      symbols_;  // of each label in best_; with `plain_labels`, a type's tags share one
  Spans spans_;
  Attributes marginals_;
  NbestLayer paths_;
  std::vector<labels::Tag> tags_;
  std::vector<labels::Span> found_;
  std::vector<Label> run_;
  std::vector<RankedPath> ranked_;
};

Tagger::Tagger(const Config& config)
    : scheme_(labels::parse_scheme(config[scheme].value_or(""))),
      nbest_(static_cast<std::size_t>(config[nbest])),
      recall_bias_(static_cast<float>(config[recall_bias])),
      writes_types_(config[plain_labels]),
      wants_calibration_(config[calibrated]),
      best_(config.writes(Kind::labels)),
      spans_(config.writes("spans", Kind::spans)),
      marginals_(config.writes("marginals", Kind::attributes)),
      paths_(config.writes("nbest", Kind::labels, Rows::of_new_view)) {
  if (const auto layer = config[pin]) {
    constraints_ =
        config.reads(*layer, Kind::labels | Kind::spans, Need::held_out, config.place(pin));
  }
}

void Tagger::train(const Training& training, BlobWriter& blob) const {
  if (training.gold().kind() != Kind::labels) {
    throw Error("'learn' must name a column with one label for each token");
  }
  std::optional<BlobReader> earlier = training.previous();
  const LabelSet earlier_labels = earlier ? read_labels(*earlier) : LabelSet();
  const LabelSet labels(training.gold(), scheme_, earlier ? &earlier_labels : nullptr);
  if (scheme_ && !writes_types_ && !labels::TagSet(training.gold()).has_spans()) {
    training.host().warn(
        "'scheme' is set, but the labels have no O and no prefixes such as B-, so each is read as "
        "a type of span; check the column, or fix it with 'relabel'");
  }
  warn_of_idle_bias(recall_bias_, labels, training.host());
  const Gold gold(training.gold(), labels);
  if (!learns_from_partial_labels()) refuse_unknown_labels(gold);
  save_labels(labels, blob);
  learn({training, labels, gold, earlier_labels.size(), earlier}, blob);
}

void Tagger::save_labels(const LabelSet& labels, BlobWriter& blob) {
  blob.value(library_layout);
  labels.save(blob);
}

void Tagger::load(BlobReader& blob) {
  labels_ = read_labels(blob);
  restore(blob);
}

void Tagger::load_calibration(BlobReader& blob) { calibration_.emplace(blob); }

// The bias chooses the answers, but makes none of them likelier. So their scores are always found
// under the bias that was calibrated.
void Tagger::run(const Batch& batch, Output& out) const {
  auto& [decoder, judge_decoder] = out.scratch().get<std::array<std::unique_ptr<Decoder>, 2>>();
  if (!decoder) decoder = make_decoder();
  Labeller labeller(*this, batch, *decoder, recall_bias_);
  std::optional<Labeller> judge;
  if (calibration_ && calibration_->recall_bias != recall_bias_ &&
      (out.wants_scores(best_) || out.wants_scores(spans_))) {
    if (!judge_decoder) judge_decoder = make_decoder();
    judge.emplace(*this, batch, *judge_decoder, calibration_->recall_bias);
  }
  Results results(*this, *decoder, judge ? *judge : labeller, out);
  for (const auto sequence : batch.view().sequences()) {
    if (judge) judge->decode(sequence);
    results.add(sequence, batch.view().sequence(sequence), labeller.decode(sequence));
  }
  results.write();
  warn_of_idle_bias(recall_bias_, labels_, out.host());
  if (labeller.has_dropped_constraints()) {
    out.host().warn("in some sentences 'pin' fits no legal sequence of labels, and was ignored");
  }
}

std::vector<Label> Tagger::best_labels(const Batch& batch) const {
  const auto decoder = make_decoder();
  Labeller labeller(*this, batch, *decoder, recall_bias_);
  std::vector<Label> all;
  for (const auto sequence : batch.view().sequences()) {
    const std::span<const Label> path = labeller.decode(sequence);
    all.insert(all.end(), path.begin(), path.end());
  }
  return all;
}

}  // namespace tagline::learn

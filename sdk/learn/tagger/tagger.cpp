#include <fmt/core.h>

#include <algorithm>
#include <tagline/learn/tagger/nbest_layer.hpp>
#include <tagline/learn/tagger/tagger.hpp>

#include "lattice/constraints.hpp"

namespace tagline::learn {
namespace {

using labels::Position;
using labels::Scheme;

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

// Keeps rounding, and the NaN of a damaged model, out of a layer.
float as_probability(double value) {
  return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0;
}

// The probability that exactly these units form a span of this type. Where the scheme does not mark
// an edge, the paths on which the span goes on past it are taken away.
double span_probability(Decoder& decoder, const LabelSet& labels, std::span<const Label> path,
                        labels::Span span, std::vector<Label>& run) {
  const Scheme scheme = labels.scheme();
  if (marks_ends(scheme)) {
    return decoder.probability(span.begin, path.subspan(span.begin, span.end - span.begin));
  }
  const Label begin = labels.find({Position::begin, span.type});
  const Label inside = labels.find({Position::inside, span.type});
  // P(`head` at `first`, then I up to the span's end and no further)
  const auto ending_here = [&](std::size_t first, Label head) {
    if (head == no_label) return 0.0;
    run.assign(span.end - first, inside);
    run[0] = head;
    const double all = decoder.probability(first, run);
    if (span.end == path.size() || inside == no_label) return all;
    run.push_back(inside);
    return all - decoder.probability(first, run);
  };
  double probability = ending_here(span.begin, begin);
  if (scheme == Scheme::iob2 || inside == no_label) return probability;
  probability += ending_here(span.begin, inside);
  if (span.begin == 0) return probability;
  return probability - ending_here(span.begin - 1, inside) - ending_here(span.begin - 1, begin);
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

// Decodes the sequences of one batch under the stage's constraints and recall bias.
class Tagger::Labeller {
 public:
  Labeller(const Tagger& tagger, const Batch& batch, Decoder& decoder)
      : tagger_(tagger), view_(batch.view()), decoder_(decoder) {
    if (tagger.constraints_) constraints_.emplace(batch[*tagger.constraints_], tagger.labels_);
    decoder.start(batch);
  }

  // Constraints that no legal path can satisfy are dropped.
  std::span<const Label> decode(std::uint32_t sequence) {
    const Indices units = view_.sequence(sequence);
    if (units.empty()) return {};
    const bool is_constrained = constraints_ && constraints_->restrict(sequence, adjustments_);
    if (is_constrained && try_decode(units, true)) return path_;
    has_dropped_ = has_dropped_ || is_constrained;
    if (!try_decode(units, false)) throw Error(no_finite_score);
    return path_;
  }

  bool has_dropped_constraints() const { return has_dropped_; }

 private:
  bool try_decode(Indices units, bool is_constrained) {
    const Label outside = tagger_.labels_.outside();
    if (tagger_.recall_bias_ == 0 || outside == no_label) {
      return decoder_.decode(units, is_constrained ? &adjustments_ : nullptr, path_);
    }
    if (!is_constrained) adjustments_.reset(units.size(), tagger_.labels_.size());
    for (std::size_t t = 0; t < units.size(); ++t) adjustments_[t][outside] -= tagger_.recall_bias_;
    return decoder_.decode(units, &adjustments_, path_);
  }

  const Tagger& tagger_;
  View view_;
  Decoder& decoder_;
  std::optional<Constraints> constraints_;
  Matrix adjustments_;
  std::vector<Label> path_;
  bool has_dropped_ = false;
};

// Builds the layers that somebody wants. Elsewhere than in the main layer, a label's or a type's
// symbol is its number.
class Tagger::Results {
 public:
  Results(const Tagger& tagger, Decoder& decoder, Output& out)
      : tagger_(tagger), labels_(tagger.labels_), decoder_(decoder), out_(out) {
    std::vector<std::optional<Symbol>> of_types(tagger.writes_types_ ? labels_.types().size() : 0);
    symbols_.reserve(labels_.size());
    for (Label label = 0; label < labels_.size(); ++label) {
      const labels::Tag tag = labels_.tag(label);
      const bool is_type = tagger.writes_types_ && tag.position != Position::outside &&
                           !labels_.types()[tag.type].empty();
      if (is_type && !of_types[tag.type])
        of_types[tag.type] = best_.symbol(labels_.types()[tag.type]);
      symbols_.push_back(is_type ? *of_types[tag.type] : best_.symbol(labels_.name(label)));
      if (out.wants(tagger.marginals_)) marginals_.symbol(labels_.name(label));
      if (out.wants(tagger.paths_)) paths_.labels.symbol(labels_.name(label));
    }
    for (const auto& type : labels_.types()) spans_.symbol(type);
  }

  void add(std::uint32_t sequence, Indices units, std::span<const Label> path) {
    if (out_.wants(tagger_.best_)) add_best(path);
    if (out_.wants(tagger_.spans_)) add_spans(units, path);
    if (units.empty()) return;
    if (out_.wants(tagger_.marginals_)) add_marginals(units);
    if (!out_.wants(tagger_.paths_)) return;
    decoder_.best_paths(tagger_.nbest_, ranked_);
    paths_.add(sequence, units, ranked_);
  }

  void write() {
    if (out_.wants(tagger_.best_)) out_.write(tagger_.best_, best_);
    if (out_.wants(tagger_.spans_)) out_.write(tagger_.spans_, spans_);
    if (out_.wants(tagger_.marginals_)) out_.write(tagger_.marginals_, marginals_);
    paths_.write(tagger_.paths_, out_);
  }

 private:
  void add_best(std::span<const Label> path) {
    if (!out_.wants_scores(tagger_.best_) || path.empty()) {
      for (const Label label : path) best_.add(symbols_[label]);
      return;
    }
    const Matrix& marginals = decoder_.marginals();
    for (std::size_t t = 0; t < path.size(); ++t) {
      double probability = marginals[t][path[t]];
      for (Label y = 0; tagger_.writes_types_ && y < labels_.size(); ++y) {
        if (y != path[t] && symbols_[y] == symbols_[path[t]]) probability += marginals[t][y];
      }
      best_.add(symbols_[path[t]], as_probability(probability));
    }
  }

  void add_spans(Indices units, std::span<const Label> path) {
    tags_.clear();
    for (const Label label : path) tags_.push_back(labels_.tag(label));
    labels::decode(tags_, found_);
    for (const labels::Span span : found_) {
      const Range range{units.first() + span.begin, units.first() + span.end};
      if (out_.wants_scores(tagger_.spans_)) {
        spans_.add(span.type, range,
                   as_probability(span_probability(decoder_, labels_, path, span, run_)));
      } else {
        spans_.add(span.type, range);
      }
    }
    spans_.end_sequence();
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

  const Tagger& tagger_;
  const LabelSet& labels_;
  Decoder& decoder_;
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
  const Gold gold(training.gold(), labels);
  if (!learns_from_partial_labels()) refuse_unknown_labels(gold);
  blob.value(library_layout);
  labels.save(blob);
  learn({training, labels, gold, earlier_labels.size(), earlier}, blob);
}

void Tagger::load(BlobReader& blob) {
  labels_ = read_labels(blob);
  restore(blob);
}

void Tagger::run(const Batch& batch, Output& out) const {
  auto& decoder = out.scratch().get<std::unique_ptr<Decoder>>();
  if (!decoder) decoder = make_decoder();
  Labeller labeller(*this, batch, *decoder);
  Results results(*this, *decoder, out);
  for (const auto sequence : batch.view().sequences()) {
    results.add(sequence, batch.view().sequence(sequence), labeller.decode(sequence));
  }
  results.write();
  if (labeller.has_dropped_constraints()) {
    out.host().warn("in some sentences 'pin' fits no legal sequence of labels, and was ignored");
  }
}

std::vector<Label> Tagger::best_labels(const Batch& batch) const {
  const auto decoder = make_decoder();
  Labeller labeller(*this, batch, *decoder);
  std::vector<Label> all;
  for (const auto sequence : batch.view().sequences()) {
    const std::span<const Label> path = labeller.decode(sequence);
    all.insert(all.end(), path.begin(), path.end());
  }
  return all;
}

}  // namespace tagline::learn

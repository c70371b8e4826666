#include "column.hpp"

#include <algorithm>

namespace tagline::evaluator {
namespace {

using labels::Scheme;
using labels::TagSet;

// Judged on both sides together, since `PER PER` alone does not look like spans.
bool are_span_tags(Layer gold, Layer predicted) {
  std::vector<std::string_view> names;
  std::vector<std::uint64_t> counts;
  for (const Layer layer : {gold, predicted}) {
    const std::size_t first = names.size();
    for (const Symbol symbol : layer.dictionary().symbols()) {
      names.push_back(layer.dictionary()[symbol]);
    }
    counts.resize(names.size());
    for (const auto unit : layer.view().units()) ++counts[first + layer.label(unit)];
  }
  return TagSet(names, counts).has_spans();
}

// IOBES is BILOU here: they differ only in spelling.
labels::SchemeEvidence evidence_of(const Column& column) {
  if (!column.has_labels()) return {};
  labels::SchemeEvidence evidence(column.tag_set(), column.layer());
  if (evidence.scheme == Scheme::iobes) evidence.scheme = Scheme::bilou;
  return evidence;
}

// Predictions are in the gold's scheme unless they show otherwise.
Scheme scheme_beside(Scheme gold, const Column& predicted, const labels::SchemeEvidence& evidence) {
  const Scheme own = evidence.scheme;
  if (evidence.spans == 0) return gold;
  const bool is_bare = predicted.tag_set().style() != TagSet::Style::prefixed;
  if (is_bare || own == Scheme::bilou || gold == Scheme::io) return own;
  // A few spans that begin with I are a tagger's slips; many are a scheme.
  const bool may_be_slips = own != Scheme::iob2 && evidence.spans < 10;
  const bool is_consistent = 10 * evidence.well_formed_in(own) >= 9 * evidence.spans;
  return may_be_slips || !is_consistent ? gold : own;
}

}  // namespace

Column::Column(Layer layer, Names& names) : layer_(layer), reader_(layer) {
  for (const Symbol symbol : layer.dictionary().symbols()) {
    numbers_.push_back(names.number(layer.dictionary()[symbol]));
  }
  if (!has_labels()) return;
  for (const auto& type : tag_set().types()) types_.push_back(names.number(type));
}

void Column::read(std::uint32_t sequence, Sentence& out) {
  const auto spans = reader_.read(sequence);
  out.spans.assign(spans.begin(), spans.end());
  out.tags.assign(reader_.tags().begin(), reader_.tags().end());
  for (labels::Span& span : out.spans) {
    span.type = (has_labels() ? types_ : numbers_)[span.type];
    if (!has_labels()) continue;
    for (auto at = span.begin; at < span.end; ++at) out.tags[at].type = span.type;
  }
  if (!has_labels()) std::ranges::sort(out.spans, {}, &labels::Span::begin);
}

std::optional<Schemes> recognise_schemes(const Column& gold, const Column& predicted) {
  if (gold.has_labels() && predicted.has_labels() &&
      !are_span_tags(gold.layer(), predicted.layer())) {
    return std::nullopt;
  }
  const auto of_gold = evidence_of(gold);
  const auto of_predicted = evidence_of(predicted);
  const Scheme gold_scheme = of_gold.spans == 0 ? of_predicted.scheme : of_gold.scheme;
  const Scheme predicted_scheme = scheme_beside(gold_scheme, predicted, of_predicted);
  // IOB1 needs B only between neighbours, so a column of it may well show none.
  if (std::max(gold_scheme, predicted_scheme) == Scheme::iob1) {
    return Schemes{Scheme::iob1, Scheme::iob1};
  }
  return Schemes{gold_scheme, predicted_scheme};
}

}  // namespace tagline::evaluator

#include "core/data/label_survey.hpp"

#include <vector>

namespace tagline::core {
namespace {

using labels::Scheme;

struct SpanCounts {
  Scheme scheme;
  std::vector<Occurrences> types;
  Occurrences ill_formed;
};

SpanCounts count_spans(Layer column, const labels::TagSet& tag_set, Scheme scheme) {
  SpanCounts counts{scheme, std::vector<Occurrences>(tag_set.types().size())};
  std::vector<labels::Tag> tags;
  std::vector<labels::Span> spans;
  for (const auto sentence : column.view().sequences()) {
    const Indices tokens = column.view().sequence(sentence);
    const auto is_unknown = [&](std::int64_t token) {
      return tokens.contains(token) && column.text(token) == labels::unknown_label;
    };
    tag_set.read(column, tokens, tags);
    labels::decode(tags, spans);
    for (const labels::Span span : spans) {
      const std::int64_t first = tokens.first() + span.begin;
      counts.types[span.type].add(first);
      // Beside an unknown label, the tag that would mend the span may be the one that nobody knows.
      if (!labels::is_well_formed(tags, span, scheme) && !is_unknown(first - 1) &&
          !is_unknown(tokens.first() + span.end)) {
        counts.ill_formed.add(first);
      }
    }
  }
  return counts;
}

// One `E-LOC` among IOB2 tags is a slip, not a sign that all other spans lack their ends.
SpanCounts count_in_best_scheme(Layer column, const labels::TagSet& tag_set) {
  SpanCounts best = count_spans(column, tag_set, labels::recognise(tag_set, column));
  if (best.ill_formed.count == 0 || tag_set.scheme() == Scheme::iob2) return best;
  for (const Scheme scheme : {Scheme::iob2, Scheme::iob1}) {
    SpanCounts other = count_spans(column, tag_set, scheme);
    if (other.ill_formed.count < best.ill_formed.count) best = std::move(other);
  }
  return best;
}

}  // namespace

LabelSurvey survey_labels(Layer column) {
  const Dictionary names = column.dictionary();
  std::vector<Occurrences> symbols(names.size());
  for (const auto token : column.view().units()) symbols[column.label(token)].add(token);

  LabelSurvey survey;
  const labels::TagSet tag_set(column);
  for (const Symbol symbol : names.symbols()) {
    if (symbols[symbol].count == 0) continue;
    survey.labels.emplace(names[symbol], symbols[symbol]);
    if (tag_set.is_stray(symbol)) survey.strays.emplace(names[symbol], symbols[symbol]);
  }
  if (!tag_set.has_spans()) return survey;

  const SpanCounts spans = count_in_best_scheme(column, tag_set);
  survey.scheme = spans.scheme;
  survey.ill_formed_spans = spans.ill_formed;
  for (std::size_t type = 0; type < spans.types.size(); ++type) {
    if (spans.types[type].count > 0) survey.span_types[tag_set.types()[type]] = spans.types[type];
  }
  return survey;
}

}  // namespace tagline::core

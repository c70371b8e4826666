#include "core/data/label_survey.hpp"

#include <tagline/labels/spans.hpp>
#include <vector>

namespace tagline::core {
namespace {

void survey_spans(Layer column, const labels::TagSet& tag_set, LabelSurvey& survey) {
  const labels::Scheme scheme = survey.scheme.emplace(labels::recognise(tag_set, column));
  labels::SpanReader reader(column, tag_set);
  for (const auto sentence : column.view().sequences()) {
    const Indices tokens = column.view().sequence(sentence);
    const auto is_unknown = [&](std::int64_t token) {
      return tokens.contains(token) && column.text(token) == labels::unknown_label;
    };
    for (const labels::Span span : reader.read(sentence)) {
      const std::int64_t first = tokens.first() + span.begin;
      survey.span_types[tag_set.types()[span.type]].add(first);
      const std::int64_t last = tokens.first() + span.end - 1;
      if (!marks_ends(scheme) && reader.tags()[span.end - 1].position >= labels::Position::last) {
        survey.foreign_tags[std::string(column.text(last))].add(last);
      }
      // Beside an unknown label, the tag that would fix the span may be the one that nobody knows.
      if (!labels::is_well_formed(reader.tags(), span, scheme) && !is_unknown(first - 1) &&
          !is_unknown(tokens.first() + span.end)) {
        survey.ill_formed_spans.add(first);
      }
    }
  }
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
  if (tag_set.has_spans()) survey_spans(column, tag_set, survey);
  return survey;
}

}  // namespace tagline::core

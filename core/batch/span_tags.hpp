// A column of gold holds its outermost spans as tags, and the others as LayerData::inner.
#pragma once

#include <span>
#include <tagline/labels/tags.hpp>

#include "core/batch/layers.hpp"

namespace tagline::core {

inline bool has_inner_spans(const LayerPtr& column) {
  return column && !column->data().inner.empty();
}

// Makes these the spans of some `units`, which come after any that have inner spans already. One
// that is given twice counts once.
void set_spans(LayerData& tags, Indices units, std::vector<TypedSpan> spans, labels::Scheme scheme);

// As a layer of spans, outside in. For scoring, each unknown label may be a span of the type `?`.
LayerPtr all_spans(const LayerPtr& column, bool marks_unknown = false);

// Two columns of tags as one, with the spans of both.
LayerPtr merge_tags(const LayerPtr& first, const LayerPtr& second);

// How many columns of tags a layer of spans needs.
std::size_t level_count(Layer spans);

}  // namespace tagline::core

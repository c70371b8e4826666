#include "lattice/constraints.hpp"

#include <algorithm>

namespace tagline::learn {

using labels::Position;
using labels::Scheme;
using labels::Span;
using labels::Tag;

Constraints::Constraints(Layer layer, const LabelSet& labels) : layer_(layer), labels_(labels) {
  const Dictionary names = layer.dictionary();
  const auto tag_set = labels::TagSet::each_alone(names);
  const bool has_prefixes = layer.kind() == Kind::labels && labels.has_spans();
  for (const Symbol symbol : names.symbols()) {
    const Tag tag = has_prefixes ? tag_set[symbol] : Tag{Position::inside};
    const bool is_free = tag.position == Position::outside || names[symbol] == "_";
    const auto type =
        is_free ? std::nullopt
                : labels.find_type(has_prefixes ? tag_set.types()[tag.type] : names[symbol]);
    tags_of_symbols_.push_back(type ? Tag{tag.position, *type} : Tag{});
  }
}

void Constraints::read_spans(std::uint32_t sequence, Indices units) {
  tags_.assign(units.size(), {});
  if (layer_.kind() == Kind::labels) {
    for (const auto unit : units)
      tags_[unit - units.first()] = tags_of_symbols_[layer_.label(unit)];
  } else {
    for (const auto item : layer_.items(sequence)) {
      const Tag tag = tags_of_symbols_[layer_.symbol(item)];
      const Range range = layer_.range(item);
      const auto covered =
          std::span(tags_).subspan(range.begin - units.first(), range.end - range.begin);
      const bool is_clear = std::ranges::all_of(covered, [](Tag each) { return each == Tag{}; });
      if (tag == Tag{} || covered.empty() || !is_clear) continue;
      std::ranges::fill(covered, tag);
      covered[0].position = Position::begin;
    }
  }
  labels::decode(tags_, spans_);
}

bool Constraints::can_label(Span span) const {
  return std::ranges::none_of(std::span(tags_).subspan(span.begin, span.end - span.begin),
                              [&](Tag tag) { return labels_.find(tag) == no_label; });
}

// Where the scheme does not mark an edge, the free unit beyond it must not extend the span.
void Constraints::close_edges(Span span, Matrix& out) const {
  const auto forbid = [&](std::size_t unit, Position position) {
    const Label label = labels_.find({position, span.type});
    if (unit < tags_.size() && tags_[unit] == Tag{} && label != no_label)
      out[unit][label] = forbidden;
  };
  if (!labels_.has_spans() || marks_ends(labels_.scheme())) return;
  forbid(span.end, Position::inside);
  if (labels_.scheme() == Scheme::iob2 || span.begin == 0) return;
  forbid(span.begin - 1, Position::inside);
  forbid(span.begin - 1, Position::begin);
}

bool Constraints::restrict(std::uint32_t sequence, Matrix& out) {
  const Indices units = layer_.view().sequence(sequence);
  read_spans(sequence, units);
  labels::encode(spans_, labels_.scheme(), tags_);
  std::erase_if(spans_, [&](Span span) { return !can_label(span); });
  if (spans_.empty()) return false;

  labels::encode(spans_, labels_.scheme(), tags_);
  out.reset(units.size(), labels_.size());
  for (const Span span : spans_) {
    for (const auto t : Indices(span.begin, span.end)) {
      const Label required = labels_.find(tags_[t]);
      for (Label y = 0; y < labels_.size(); ++y) out[t][y] = y == required ? 0 : forbidden;
    }
    close_edges(span, out);
  }
  return true;
}

}  // namespace tagline::learn

#include "core/batch/span_tags.hpp"

#include <algorithm>
#include <tagline/labels/spans.hpp>
#include <tuple>
#include <utility>

namespace tagline::core {
namespace {

void sort_outside_in(std::vector<TypedSpan>& spans) {
  const auto key = [](const TypedSpan& span) {
    return std::tuple(span.units.begin, ~span.units.end, std::string_view(span.type));
  };
  std::ranges::sort(spans, {}, key);
  spans.erase(std::ranges::unique(spans, {}, key).begin(), spans.end());
}

class ColumnSpans {
 public:
  explicit ColumnSpans(const LayerPtr& column)
      : view_(column->get().view()), reader_(column->get()), inner_(column->data().inner) {}

  void append(std::uint32_t sequence, std::vector<TypedSpan>& out) {
    const Indices units = view_.sequence(sequence);
    for (const labels::Span span : reader_.read(sequence)) {
      out.push_back({{units.first() + span.begin, units.first() + span.end},
                     std::string(reader_.type_of(span))});
    }
    for (; !inner_.empty() && inner_[0].units.begin < units.past(); inner_ = inner_.subspan(1))
      out.push_back(inner_[0]);
  }

 private:
  View view_;
  labels::SpanReader reader_;
  std::span<const TypedSpan> inner_;  // those still to come
};

}  // namespace

void set_spans(LayerData& tags, Indices units, std::vector<TypedSpan> spans,
               labels::Scheme scheme) {
  sort_outside_in(spans);
  std::vector<labels::Span> outermost;  // each has its place in `spans` as its type
  for (std::uint32_t i = 0; i < spans.size(); ++i) {
    const auto [begin, end] = spans[i].units;
    if (!outermost.empty() && begin - units.first() < outermost.back().end) {
      tags.inner.push_back(spans[i]);
    } else {
      outermost.push_back({begin - units.first(), end - units.first(), i});
    }
  }
  std::vector<labels::Tag> written(units.size());
  labels::encode(outermost, scheme, written);
  tags.symbols.resize(std::max<std::size_t>(tags.symbols.size(), units.past()));
  const Symbol outside = units.empty() ? 0 : tags.dictionary.intern("O");
  for (const auto unit : units) {
    const auto [position, span] = written[unit - units.first()];
    tags.symbols[unit] =
        position == labels::Position::outside
            ? outside
            : tags.dictionary.intern(labels::spell(position, spans[span].type, scheme));
  }
}

LayerPtr all_spans(const LayerPtr& column, bool marks_unknown) {
  LayerData data{.kind = Kind::spans};
  ColumnSpans reader(column);
  std::vector<TypedSpan> spans;
  for (const auto sequence : column->get().view().sequences()) {
    spans.clear();
    reader.append(sequence, spans);
    for (const auto unit : column->get().view().sequence(sequence)) {
      if (marks_unknown && column->get().text(unit) == labels::unknown_label)
        spans.push_back({{unit, unit + 1}, std::string(labels::unknown_label)});
    }
    sort_outside_in(spans);
    for (const auto& [units, type] : spans) {
      data.symbols.push_back(data.dictionary.intern(type));
      data.ranges.push_back(units);
    }
    data.end_row();
  }
  return seal(std::move(data), column->view());
}

LayerPtr merge_tags(const LayerPtr& first, const LayerPtr& second) {
  const Layer tags = first->get();
  // IO cannot tell neighbours apart, and IOB1 differs from it only there.
  const labels::TagSet tag_set(tags);
  const labels::TagSet other_set(second->get());
  const labels::Scheme scheme =
      std::max(tag_set.has_spans() ? labels::recognise(tag_set, tags) : labels::Scheme::iob2,
               labels::Scheme::iob1);
  LayerData data{.dictionary = first->data().dictionary, .symbols = first->data().symbols};
  ColumnSpans of_first(first);
  ColumnSpans of_second(second);
  for (const auto sequence : tags.view().sequences()) {
    std::vector<TypedSpan> spans;
    of_first.append(sequence, spans);
    of_second.append(sequence, spans);
    const Indices units = tags.view().sequence(sequence);
    set_spans(data, units, std::move(spans), scheme);
    for (const auto unit : units) {
      if (data.dictionary[data.symbols[unit]] != "O") continue;
      // Strays stay, to be reported.
      if (other_set.is_stray(second->get().label(unit)))
        data.symbols[unit] = data.dictionary.intern(second->get().text(unit));
      if (tags.text(unit) == labels::unknown_label || tag_set.is_stray(tags.label(unit)))
        data.symbols[unit] = tags.label(unit);
    }
  }
  return seal(std::move(data), first->view());
}

std::size_t level_count(Layer spans) {
  labels::Levels levels;
  for (const auto sequence : spans.view().sequences()) {
    for (const auto item : spans.items(sequence))
      levels.place(spans.range(item).begin, spans.range(item).end);
  }
  return levels.count();
}

}  // namespace tagline::core

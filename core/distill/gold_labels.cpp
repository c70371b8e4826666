#include "core/distill/gold_labels.hpp"

#include <algorithm>
#include <map>
#include <tagline/labels/tags.hpp>

namespace tagline::core::distill {
namespace {

using labels::Scheme;
using labels::Span;
using labels::Tag;
using labels::TagSet;

// Keeps the spans in order.
void add_unless_overlapping(Span span, std::vector<Span>& spans) {
  const auto after = std::ranges::upper_bound(spans, span.begin, {}, &Span::end);
  if (after == spans.end() || after->begin >= span.end) spans.insert(after, span);
}

// Writes spans as the labels of one sentence after another.
class TagWriter {
 public:
  TagWriter(Names types, Scheme scheme) : types_(std::move(types)), scheme_(scheme) {}

  void spell(Tag tag, std::string_view label) {
    symbols_[key_of(tag)] = data_.dictionary.intern(label);
  }

  void add(std::span<const Span> spans, std::size_t length) {
    tags_.resize(length);
    labels::encode(spans, scheme_, tags_);
    for (const Tag tag : tags_) {
      if (!symbols_.contains(key_of(tag))) {
        const bool is_outside = tag.position == labels::Position::outside;
        spell(tag, is_outside ? "O" : labels::spell(tag.position, types_[tag.type], scheme_));
      }
      data_.symbols.push_back(symbols_[key_of(tag)]);
    }
  }

  LayerData take() { return std::move(data_); }

 private:
  static std::pair<labels::Position, std::uint32_t> key_of(Tag tag) {
    return {tag.position, tag.position == labels::Position::outside ? 0 : tag.type};
  }

  Names types_;
  Scheme scheme_;
  std::map<std::pair<labels::Position, std::uint32_t>, Symbol> symbols_;
  std::vector<Tag> tags_;
  LayerData data_;
};

// The spans of a layer of tags.
class SpanReader {
 public:
  explicit SpanReader(Layer layer) : layer_(layer), set_(TagSet::each_alone(layer.dictionary())) {}

  const std::string& type_of(Span span) const { return set_.types()[span.type]; }
  const std::vector<Span>& read(std::uint32_t sentence) {
    set_.read(layer_, layer_.view().sequence(sentence), tags_);
    labels::decode(tags_, spans_);
    return spans_;
  }

 private:
  Layer layer_;
  TagSet set_;
  std::vector<Tag> tags_;
  std::vector<Span> spans_;
};

// Where the gold has `NOUN`, a teacher that writes spans has given `B-NOUN`.
LayerData in_plain_labels(Layer gold, Layer labels) {
  std::set<std::string_view> known;
  for (const Symbol symbol : gold.dictionary().symbols()) known.insert(gold.dictionary()[symbol]);
  LayerData data;
  std::vector<Symbol> symbols;
  for (const Symbol symbol : labels.dictionary().symbols()) {
    const std::string_view label = labels.dictionary()[symbol];
    const bool has_prefix = label.starts_with("B-") || label.starts_with("I-");
    symbols.push_back(
        data.dictionary.intern(label.substr(has_prefix && !known.contains(label) ? 2 : 0)));
  }
  for (const auto token : labels.view().units())
    data.symbols.push_back(symbols[labels.label(token)]);
  return data;
}

}  // namespace

LayerPtr as_labels(const LayerPtr& layer) {
  const Layer found = layer->get();
  if (found.kind() == Kind::labels) return layer;
  Names types;
  for (const Symbol type : found.dictionary().symbols())
    types.emplace_back(found.dictionary()[type]);
  TagWriter writer(types, Scheme::iob2);
  std::vector<Span> spans;
  for (const auto sentence : found.view().sequences()) {
    const Indices tokens = found.view().sequence(sentence);
    spans.clear();
    for (const auto item : found.items(sentence)) {
      const auto [begin, end] = found.range(item);
      if (begin == end) continue;
      add_unless_overlapping({begin - tokens.first(), end - tokens.first(), found.symbol(item)},
                             spans);
    }
    writer.add(spans, tokens.size());
  }
  return seal(writer.take(), layer->view());
}

Respelt in_terms_of(Layer gold, Layer labels, const Names& borrowed, const LayerPtr& other) {
  const TagSet set(gold);
  if (!set.has_spans()) return {in_plain_labels(gold, labels)};
  TagWriter writer(set.types(), labels::recognise(set, gold));
  for (const Symbol symbol : gold.dictionary().symbols()) {
    const std::string_view label = gold.dictionary()[symbol];
    if (!set.is_stray(symbol) && label != labels::unknown_label) writer.spell(set[symbol], label);
  }
  Respelt result;
  std::vector<Span> spans;
  const auto add = [&](Span span, const std::string& type) {
    const auto known = std::ranges::find(set.types(), type);
    span.type = static_cast<std::uint32_t>(known - set.types().begin());
    if (known != set.types().end()) return add_unless_overlapping(span, spans);
    result.dropped.insert(type);
  };
  SpanReader own(labels);
  SpanReader others(other ? other->get() : labels);
  for (const auto sentence : labels.view().sequences()) {
    spans.clear();
    for (const Span span : own.read(sentence)) add(span, own.type_of(span));
    for (const Span span : borrowed.empty() ? std::span<const Span>() : others.read(sentence)) {
      if (contains(borrowed, others.type_of(span))) add(span, others.type_of(span));
    }
    writer.add(spans, labels.view().sequence(sentence).size());
  }
  result.labels = writer.take();
  return result;
}

Names missing_types(Layer gold, Layer labels) {
  const TagSet set(gold);
  Names missing = set.has_spans() ? set.types() : Names{};
  SpanReader reader(labels);
  for (const auto sentence : labels.view().sequences()) {
    if (missing.empty()) break;
    for (const Span span : reader.read(sentence)) std::erase(missing, reader.type_of(span));
  }
  return missing;
}

}  // namespace tagline::core::distill

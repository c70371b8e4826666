#include <tagline/labels/spans.hpp>
#include <tuple>
#include <utility>

namespace tagline::labels {

SpanReader::SpanReader(Layer layer, std::optional<TagSet> tag_set)
    : layer_(layer), tag_set_(std::move(tag_set)) {
  if (!tag_set_ && layer.kind() == Kind::labels) tag_set_.emplace(layer);
}

std::span<const Span> SpanReader::read(std::uint32_t sequence) {
  const Indices units = layer_.view().sequence(sequence);
  if (tag_set_) {
    tag_set_->read(layer_, units, tags_);
    decode(tags_, spans_);
    return spans_;
  }
  spans_.clear();
  for (const auto item : layer_.items(sequence)) {
    const auto [begin, end] = layer_.range(item);
    spans_.push_back({begin - units.first(), end - units.first(), layer_.symbol(item)});
  }
  return spans_;
}

void sort_outside_in(std::span<Span> spans) {
  std::ranges::sort(spans, {},
                    [](Span span) { return std::tuple(span.begin, ~span.end, span.type); });
}

SchemeEvidence::SchemeEvidence(const TagSet& tags, Layer layer) : scheme(tags.scheme()) {
  std::int64_t votes_for_bilou = 0;  // against IOBES, which differs only in spelling
  SpanReader reader(layer, tags);
  for (const auto sequence : layer.view().sequences()) {
    for (const Span span : reader.read(sequence)) {
      ++spans;
      for (std::size_t in = 0; in < well_formed.size(); ++in) {
        well_formed[in] += is_well_formed(reader.tags(), span, static_cast<Scheme>(in));
      }
      if (reader.tags()[span.end - 1].position < Position::last) continue;
      const auto last = layer.text(layer.view().sequence(sequence).first() + span.end - 1);
      votes_for_bilou += last.find_first_of("LUlu") == 0 ? 1 : -1;
    }
  }
  if (votes_for_bilou != 0) scheme = votes_for_bilou > 0 ? Scheme::bilou : Scheme::iobes;
  for (const Scheme other : {Scheme::iob2, Scheme::iob1}) {
    if (well_formed_in(other) > well_formed_in(scheme)) scheme = other;
  }
}

Scheme recognise(const TagSet& tags, Layer layer) {
  return tags.scheme() == Scheme::io ? Scheme::io : SchemeEvidence(tags, layer).scheme;
}

}  // namespace tagline::labels

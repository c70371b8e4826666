#include "tagger/probabilities.hpp"

#include <algorithm>

namespace tagline::learn {

using labels::Position;
using labels::Scheme;

float as_probability(double value) {
  return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0;
}

bool has_type(const LabelSet& labels, Label label) {
  const labels::Tag tag = labels.tag(label);
  return tag.position != Position::outside && !labels.types()[tag.type].empty();
}

bool share_a_type(const LabelSet& labels, Label a, Label b) {
  return has_type(labels, a) && has_type(labels, b) && labels.tag(a).type == labels.tag(b).type;
}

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

double token_probability(Decoder& decoder, const LabelSet& labels, std::span<const Label> path,
                         std::size_t t, bool by_type) {
  const std::span<const float> marginals = decoder.marginals()[t];
  double probability = marginals[path[t]];
  for (Label y = 0; by_type && y < labels.size(); ++y) {
    if (y != path[t] && share_a_type(labels, y, path[t])) probability += marginals[y];
  }
  return probability;
}

void find_spans(const LabelSet& labels, std::span<const Label> path, std::vector<labels::Tag>& tags,
                std::vector<labels::Span>& spans) {
  tags.clear();
  for (const Label label : path)
    tags.push_back(label != no_label ? labels.tag(label) : labels::Tag{});
  labels::decode(tags, spans);
}

}  // namespace tagline::learn

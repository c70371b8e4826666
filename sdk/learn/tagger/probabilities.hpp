// How likely the tokens and spans of a decoded path are.
#pragma once

#include <tagline/learn/tagger/decoder.hpp>
#include <vector>

namespace tagline::learn {

// Keeps rounding, and the NaN of a damaged model, out of a layer.
float as_probability(double value);

bool has_type(const LabelSet& labels, Label label);

bool share_a_type(const LabelSet& labels, Label a, Label b);

// The probability that exactly these units form a span of this type. Where the scheme does not mark
// an edge, the paths on which the span goes on past it are taken away.
double span_probability(Decoder& decoder, const LabelSet& labels, std::span<const Label> path,
                        labels::Span span, std::vector<Label>& run);

// The marginal of path[t]; or, if `by_type`, that of all the tags of its type.
double token_probability(Decoder& decoder, const LabelSet& labels, std::span<const Label> path,
                         std::size_t t, bool by_type);

// Labels that the set lacks are outside any span.
void find_spans(const LabelSet& labels, std::span<const Label> path, std::vector<labels::Tag>& tags,
                std::vector<labels::Span>& spans);

}  // namespace tagline::learn

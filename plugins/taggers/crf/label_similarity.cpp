#include "label_similarity.hpp"

namespace tagline::crf {
namespace {

using labels::Position;
using labels::Tag;
using learn::ends_span;
using learn::starts_span;

// A sum of kernels, so the matrix is positive definite. Their weights were chosen on the dev data
// of four entity corpora.
float similarity_of(Tag x, Tag y) {
  if (x.position == Position::outside || y.position == Position::outside) return 0;
  const float type = x.type == y.type ? 1 : 0;
  const float edges =
      (starts_span(x) == starts_span(y) ? 0.5F : 0) + (ends_span(x) == ends_span(y) ? 0.5F : 0);
  return (2 * type + edges + 2 * type * edges) / 6;
}

}  // namespace

learn::Matrix label_similarity(const learn::LabelSet& labels) {
  learn::Matrix similarity(labels.size(), labels.size());
  for (learn::Label x = 0; x < labels.size(); ++x) {
    for (learn::Label y = 0; y < labels.size(); ++y) {
      similarity[x][y] = x == y ? 1 : similarity_of(labels.tag(x), labels.tag(y));
    }
  }
  return similarity;
}

}  // namespace tagline::crf

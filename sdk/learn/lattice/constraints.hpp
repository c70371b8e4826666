#pragma once

#include <cstdint>
#include <tagline/learn/lattice/label_set.hpp>
#include <vector>

namespace tagline::learn {

// Reads a layer of labels or spans as constraints on a tagger. One that the tagger has no labels
// for is ignored, and so is a span that overlaps an earlier one.
class Constraints {
 public:
  Constraints(Layer layer, const LabelSet& labels);

  // Whether the sequence has any; if so, `out` gets a row of 0 and `forbidden` for each unit.
  bool restrict(std::uint32_t sequence, Matrix& out);

 private:
  void read_spans(std::uint32_t sequence, Indices units);
  bool can_label(labels::Span span) const;
  void close_edges(labels::Span span, Matrix& out) const;

  Layer layer_;
  const LabelSet& labels_;
  std::vector<labels::Tag> tags_of_symbols_;  // with the tagger's types
  std::vector<labels::Tag> tags_;
  std::vector<labels::Span> spans_;
};

}  // namespace tagline::learn

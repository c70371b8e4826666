// Gold and predictions in one form, whatever the kind of their layers.
#pragma once

#include <optional>
#include <string>
#include <tagline/labels/spans.hpp>
#include <vector>

namespace tagline::core {

// Some tokens of a sentence, counted from its first, and the label or the span's type there.
struct Mark {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string label;
  bool is_wrong = false;  // the other side lacks it
  std::optional<float> score;
};

// Reads spans, tags as the spans that they stand for, a plain label on each token, or a sentence's
// values on all of it.
class MarkReader {
 public:
  explicit MarkReader(Layer layer) : layer_(layer), spans_(layer) {}

  bool has_spans() const;
  std::vector<Mark> read(std::uint32_t sentence, bool as_spans);

 private:
  std::optional<float> score_of(std::uint32_t item) const;

  Layer layer_;
  labels::SpanReader spans_;
};

// Sorts both lists from left to right, and sets `is_wrong`.
void flag_unmatched(std::vector<Mark>& gold, std::vector<Mark>& predicted);

}  // namespace tagline::core

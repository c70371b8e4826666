// Other ways of writing span tags, which only a whole column can show.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::labels {

// The distinct labels of a column, and how often each occurs.
struct LabelCounts {
  LabelCounts() = default;
  explicit LabelCounts(Layer column);

  std::vector<std::string_view> labels;
  std::vector<std::uint64_t> counts;
};

// Each label as it is usually spelt: `B-PER` where the column writes `PER-B` or `B:PER`, and `O`
// where it writes `0`, `_` or the like. With no `counts`, each label occurs once. `are_spans` says
// that the column is known to mark spans, though its labels may have no prefixes.
std::vector<std::string> usual_spellings(std::span<const std::string_view> labels,
                                         std::span<const std::uint64_t> counts,
                                         bool are_spans = false);

// Whether a column, given a label for each token, holds tags such as `B-PER` in any spelling.
bool are_prefixed_tags(std::span<const std::string_view> column);

// Whether it is `O`, or has a prefix and a type, as `B-PER` has.
bool is_span_tag(std::string_view label);

}  // namespace tagline::labels

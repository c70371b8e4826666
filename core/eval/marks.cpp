#include "core/eval/marks.hpp"

#include <algorithm>
#include <tuple>

#include "core/batch/layers.hpp"

namespace tagline::core {

bool MarkReader::has_spans() const {
  const auto& tags = spans_.tag_set();
  return tags ? tags->has_spans() : layer_.kind() == Kind::spans;
}

std::optional<float> MarkReader::score_of(std::uint32_t item) const {
  return layer_.has_values() ? std::optional(layer_.value(item)) : std::nullopt;
}

std::vector<Mark> MarkReader::read(std::uint32_t sentence, bool as_spans) {
  const Indices units = layer_.view().sequence(sentence);
  std::vector<Mark> marks;
  const auto add = [&](std::uint32_t begin, std::uint32_t end, std::uint32_t item) {
    marks.push_back({begin, end, std::string(layer_.name(item)), false, score_of(item)});
  };
  if (layer_.kind() == Kind::labels && as_spans) {
    for (const labels::Span span : spans_.read(sentence))
      marks.push_back({span.begin, span.end, std::string(spans_.type_of(span))});
  } else if (layer_.kind() == Kind::labels) {
    for (const auto at : Indices(0, units.size())) add(at, at + 1, units.first() + at);
  } else if (layer_.kind() == Kind::spans) {
    for (const auto item : layer_.items(sentence)) {
      const auto [begin, end] = layer_.range(item);
      if (layer_.name(item) != labels::unknown_label)
        add(begin - units.first(), end - units.first(), item);
    }
  } else if (layer_.kind() == Kind::values) {
    for (const auto item : layer_.items(sentence)) add(0, units.size(), item);
  }
  return marks;
}

void flag_unmatched(std::vector<Mark>& gold, std::vector<Mark>& predicted) {
  const auto identity_of = [](const Mark& mark) {
    return std::tie(mark.begin, mark.end, mark.label);
  };
  std::ranges::sort(gold, {}, identity_of);
  std::ranges::sort(predicted, {}, identity_of);
  labels::match_spans(gold, predicted, identity_of, [](Mark* expected, Mark* found) {
    if (expected == nullptr || found == nullptr)
      (found != nullptr ? found : expected)->is_wrong = true;
  });
}

}  // namespace tagline::core

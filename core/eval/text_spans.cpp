#include "core/eval/text_spans.hpp"

#include <algorithm>

namespace tagline::core {
namespace {

// The first byte of each unit, in order.
class Units {
 public:
  Units(const RawText& raw, const TextSpans& gold, const TextSpans& predicted) {
    std::vector<bool> is_in_token(raw.text.size() + 1);
    std::vector<bool> ends_token(raw.text.size() + 1);
    for (const Range token : raw.tokens) {
      starts_.push_back(token.begin);
      std::fill(is_in_token.begin() + token.begin, is_in_token.begin() + token.end, true);
      ends_token[token.end] = true;
    }
    for (const TextSpans* spans : {&gold, &predicted}) {
      for (const TextSpan& span : *spans) {
        const auto [begin, end] = span.bytes;
        starts_.push_back(begin);
        if (is_in_token[end]) starts_.push_back(end);
        // A span may end in text that no gold token holds; its last byte then sets it apart.
        if (!ends_token[end] && !is_in_token[end] && begin < end) starts_.push_back(end - 1);
      }
    }
    std::ranges::sort(starts_);
    starts_.erase(std::ranges::unique(starts_).begin(), starts_.end());
  }

  // How many units begin before this byte.
  std::uint32_t before(std::uint32_t byte) const {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(starts_, byte) - starts_.begin());
  }

 private:
  std::vector<std::uint32_t> starts_;
};

LayerPtr as_layer(TextSpans spans, const RawText& raw, const Units& units, const ViewPtr& view) {
  std::ranges::sort(spans, {}, [](const TextSpan& span) { return span.bytes.begin; });
  LayerData data{.kind = Kind::spans};
  auto span = spans.begin();
  for (const Range paragraph : raw.paragraphs) {
    for (; span != spans.end() && span->bytes.begin <= paragraph.end; ++span) {
      data.symbols.push_back(data.dictionary.intern(span->type));
      data.ranges.push_back({units.before(span->bytes.begin), units.before(span->bytes.end)});
    }
    data.end_row();
  }
  return seal(std::move(data), view);
}

}  // namespace

std::pair<LayerPtr, LayerPtr> as_layers(const RawText& raw, const TextSpans& gold,
                                        const TextSpans& predicted) {
  const Units units(raw, gold, predicted);
  ViewData paragraphs;
  for (const Range paragraph : raw.paragraphs) {
    paragraphs.sequence_starts.push_back(units.before(paragraph.end + 1));
    paragraphs.document_starts.push_back(paragraphs.document_starts.back() + 1);
  }
  const ViewPtr view = seal(std::move(paragraphs));
  return {as_layer(gold, raw, units, view), as_layer(predicted, raw, units, view)};
}

}  // namespace tagline::core

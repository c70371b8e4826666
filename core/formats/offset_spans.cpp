#include "core/formats/offset_spans.hpp"

#include <algorithm>
#include <tagline/labels/tags.hpp>
#include <tuple>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// Tells of the first few faults of a batch in full, and counts the rest.
class SpanFaults {
 public:
  SpanFaults(const Documents& documents, const Warn& warn) : documents_(documents), warn_(warn) {}

  void add(const OffsetSpan& span, const std::string& fault) {
    if (++count_ > told_in_full || !warn_) return;
    const auto& numbers = documents_.record_numbers;
    warn_(fmt::format(
        "{}:{}: {}the {} span '{}' {}", documents_.source, documents_.first_lines[span.document],
        numbers.empty() ? "" : fmt::format("record {}: ", numbers[span.document]),
        excerpt(span.type), excerpt(slice(documents_.text[span.document], span.bytes)), fault));
  }

  void count_the_rest() const {
    if (count_ <= told_in_full || !warn_) return;
    warn_(fmt::format("{}: {} more spans up to line {} do not fit the tokens", documents_.source,
                      count_ - told_in_full, documents_.first_lines.back()));
  }

 private:
  static constexpr std::size_t told_in_full = 10;

  const Documents& documents_;
  const Warn& warn_;
  std::size_t count_ = 0;
};

// The tokens that share a byte with the span.
Indices tokens_touched(const Documents& documents, const OffsetSpan& span) {
  const Indices all = document_tokens(documents, span.document);
  const auto zero = documents.tokens.begin();
  const auto first = std::partition_point(zero + all.first(), zero + all.past(), [&](Range token) {
    return token.end <= span.bytes.begin;
  });
  const auto past = std::partition_point(first, zero + all.past(),
                                         [&](Range token) { return token.begin < span.bytes.end; });
  return {static_cast<std::uint32_t>(first - zero), static_cast<std::uint32_t>(past - zero)};
}

}  // namespace

void add_span_tags(const Documents& documents, std::vector<OffsetSpan>& spans, LayerData& tags,
                   const Warn& warn) {
  // Of two spans that begin together, the longer comes first and so is kept.
  std::ranges::stable_sort(spans, [](const OffsetSpan& a, const OffsetSpan& b) {
    return std::tie(a.document, a.bytes.begin, b.bytes.end) <
           std::tie(b.document, b.bytes.begin, a.bytes.end);
  });
  if (tags.symbols.size() < documents.tokens.size() && tags.kind == Kind::labels) {
    tags.symbols.resize(documents.tokens.size(), tags.dictionary.intern("O"));
  }
  SpanFaults faults(documents, warn);
  std::uint32_t first_free = 0;
  for (const OffsetSpan& span : spans) {
    const Indices tokens = tokens_touched(documents, span);
    const bool is_empty = tokens.empty() || span.bytes.begin == span.bytes.end;
    if (is_empty || tokens.first() < first_free) {
      faults.add(span,
                 is_empty ? "holds no token and is left out" : "overlaps another and is left out");
      continue;
    }
    first_free = tokens.past();
    const bool splits_first = documents.tokens[tokens.first()].begin < span.bytes.begin;
    if (splits_first || documents.tokens[tokens.past() - 1].end > span.bytes.end) {
      const auto token = splits_first ? tokens.first() : tokens.past() - 1;
      faults.add(span, fmt::format("cuts the token '{}' and is widened to hold it",
                                   excerpt(documents.word(span.document, token))));
    }
    for (const auto token : tokens) {
      const bool is_first = token == tokens.first();
      const bool is_split =
          !is_first && std::ranges::binary_search(documents.sentences.sequence_starts, token);
      if (is_split) faults.add(span, "crosses the end of a sentence and is split there");
      const auto position =
          is_first || is_split ? labels::Position::begin : labels::Position::inside;
      tags.symbols[token] =
          tags.dictionary.intern(labels::spell(position, span.type, labels::Scheme::iob2));
    }
  }
  faults.count_the_rest();
}

}  // namespace tagline::core

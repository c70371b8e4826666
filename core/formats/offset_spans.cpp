#include "core/formats/offset_spans.hpp"

#include <algorithm>
#include <tagline/labels/tags.hpp>
#include <tagline/text/unicode.hpp>

#include "core/batch/span_tags.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// The tokens that share a byte with the span.
Indices tokens_touched(const Documents& documents, const OffsetSpan& span) {
  if (span.bytes.begin == span.bytes.end) return {0, 0};
  const Indices all = document_tokens(documents, span.document);
  const auto zero = documents.tokens.begin();
  const auto first = std::partition_point(zero + all.first(), zero + all.past(), [&](Range token) {
    return token.end <= span.bytes.begin;
  });
  const auto past = std::partition_point(first, zero + all.past(),
                                         [&](Range token) { return token.begin < span.bytes.end; });
  return {static_cast<std::uint32_t>(first - zero), static_cast<std::uint32_t>(past - zero)};
}

void join_sentences(std::span<const TypedSpan> spans, ViewData& sentences) {
  std::vector<std::uint32_t>& starts = sentences.sequence_starts;
  std::vector<bool> is_crossed;
  for (const TypedSpan& span : spans) {
    for (auto start = std::ranges::upper_bound(starts, span.units.begin); *start < span.units.end;
         ++start) {
      is_crossed.resize(starts.size());
      is_crossed[start - starts.begin()] = true;
    }
  }
  if (is_crossed.empty()) return;
  std::vector<std::uint32_t> numbers;  // anew, of each sentence
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    numbers.push_back(kept);
    if (!is_crossed[i]) starts[kept++] = starts[i];
  }
  starts.resize(kept);
  for (std::uint32_t& sentence : sentences.document_starts) sentence = numbers[sentence];
}

bool has_gap(std::string_view text, std::vector<Range> fragments) {
  std::ranges::sort(fragments, {}, &Range::begin);
  return std::ranges::adjacent_find(fragments, [&](Range a, Range b) {
           return a.end < b.begin && !text::visible_part(slice(text, {a.end, b.begin})).empty();
         }) != fragments.end();
}

std::string describe(const Documents& documents, const OffsetSpan& span, Indices tokens) {
  const auto& numbers = documents.record_numbers;
  return fmt::format(
      "{}:{}: {}the {} span '{}'", documents.source,
      tokens.empty() ? documents.first_lines[span.document] : documents.line_of(tokens.first()),
      numbers.empty() ? "" : fmt::format("record {}: ", numbers[span.document]), excerpt(span.type),
      excerpt(slice(documents.text[span.document], span.bytes)));
}

}  // namespace

void add_span_tags(Documents& documents, std::span<const OffsetSpan> spans, LayerData& tags) {
  if (tags.kind != Kind::labels) return;
  std::vector<TypedSpan> placed;
  for (const OffsetSpan& span : spans) {
    const Indices tokens = tokens_touched(documents, span);
    if (!tokens.empty()) placed.push_back({{tokens.first(), tokens.past()}, span.type});
  }
  join_sentences(placed, documents.sentences);
  const Indices lacking(static_cast<std::uint32_t>(tags.symbols.size()),
                        static_cast<std::uint32_t>(documents.tokens.size()));
  set_spans(tags, lacking, std::move(placed), labels::Scheme::iob2);
}

void MisfitSpans::add(const Documents& tokenized) {
  for (const OffsetColumn& column : tokenized.offset_columns) {
    for (const OffsetSpan& span : column.spans) {
      const Indices tokens = tokens_touched(tokenized, span);
      const auto count = [&](Fault fault, const auto& what) {
        if (found_[fault].count++ == 0)
          found_[fault].first = describe(tokenized, span, tokens) + what();
      };
      if (tokens.empty()) {
        count(has_no_token, [] { return " holds no token and is left out"; });
        continue;
      }
      if (has_gap(tokenized.text[span.document], span.fragments)) {
        count(is_discontinuous,
              [] { return " is discontinuous, and is taken from its first piece to its last"; });
      }
      const bool cuts_first = tokenized.tokens[tokens.first()].begin < span.bytes.begin;
      if (!cuts_first && tokenized.tokens[tokens.past() - 1].end <= span.bytes.end) continue;
      count(cuts_token, [&] {
        const auto token = cuts_first ? tokens.first() : tokens.past() - 1;
        return fmt::format(" cuts the token '{}' and is widened to hold it",
                           excerpt(tokenized.word(span.document, token)));
      });
    }
  }
}

void MisfitSpans::report(const Warn& warn) const {
  for (const auto& [fault, found] : found_) {
    warn(found.count == 1 ? found.first
                          : fmt::format("{} (spans like this: {})", found.first, found.count));
  }
}

}  // namespace tagline::core

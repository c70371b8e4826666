#include "gold.hpp"

#include <algorithm>
#include <map>
#include <tagline/labels/spans.hpp>
#include <tagline/learn/features/extractor.hpp>

namespace tagline::span_tagger {
namespace {

// Past this many, each token's weights alone would take too much memory and time.
constexpr std::size_t max_types = 2000;

}  // namespace

GoldSpans::GoldSpans(const Training& training) : view_(training.gold().view()) {
  const Layer tags = training.gold();
  if (tags.kind() != Kind::labels) throw Error("'learn' must name a column of spans or their tags");
  for (const auto unit : view_.units())
    unknown_before_.push_back(unknown_before_.back() +
                              (tags.text(unit) == labels::unknown_label ? 1 : 0));

  labels::SpanReader reader(training.gold_spans());
  std::map<std::string_view, std::uint32_t> numbers;
  for (const auto sequence : view_.sequences()) {
    for (const Span span : reader.read(sequence)) numbers[reader.type_of(span)];
  }
  if (numbers.empty() || numbers.size() > max_types) {
    throw Error("it needs from 1 to " + std::to_string(max_types) +
                " types of span, but the data has " + std::to_string(numbers.size()));
  }
  for (auto& [type, number] : numbers) {
    number = static_cast<std::uint32_t>(types_.size());
    types_.emplace_back(type);
  }

  std::size_t left_out = 0;
  std::vector<Span> own;
  std::vector<std::uint32_t> ends;  // of the spans around the one in hand
  for (const auto sequence : view_.sequences()) {
    own.clear();
    for (const Span span : reader.read(sequence))
      own.push_back({span.begin, span.end, numbers[reader.type_of(span)]});
    labels::sort_outside_in(own);
    ends.clear();
    for (const Span span : own) {
      while (!ends.empty() && ends.back() <= span.begin) ends.pop_back();
      if (span.end - span.begin > max_length || (!ends.empty() && span.end > ends.back())) {
        ++left_out;
        continue;
      }
      ends.push_back(span.end);
      spans_.push_back(span);
      sequence_starts_.push_back(view_.sequence(sequence).first());
      longest_ = std::max(longest_, span.end - span.begin);
    }
  }
  if (left_out == 0) return;
  training.host().warn("it does not learn spans that are over " + std::to_string(max_length) +
                       " tokens long, or that begin inside another and end outside it; there are " +
                       std::to_string(left_out));
}

std::span<const Span> GoldSpans::of(Indices units) const {
  if (units.empty()) return {};
  const auto own = std::ranges::equal_range(sequence_starts_, units.first());
  return std::span(spans_).subspan(own.begin() - sequence_starts_.begin(), own.size());
}

learn::RowLists GoldSpans::columns_of_units() const {
  learn::RowLists lists;
  for (const Indices units : learn::sequences_of(view_)) {
    std::span<const Span> ahead = of(units);
    std::vector<Span> open;
    for (const auto token : Indices(0, units.size())) {
      std::erase_if(open, [&](Span span) { return span.end <= token; });
      for (; !ahead.empty() && ahead[0].begin == token; ahead = ahead.subspan(1))
        open.push_back(ahead[0]);
      for (const auto role : Indices(0, Columns::blocks)) {
        lists.add(columns().shared(role), 1);
        for (const Span span : open) lists.add(columns().of(role, span.type), 1);
      }
      lists.end_list();
    }
  }
  return lists;
}

}  // namespace tagline::span_tagger

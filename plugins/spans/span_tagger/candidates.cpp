#include "candidates.hpp"

#include <algorithm>
#include <tuple>

namespace tagline::span_tagger {
namespace {

// Of those that begin at one token. With the longest length, it bounds a token's cost.
constexpr std::size_t max_candidates = 6;

}  // namespace

void Candidates::find(const learn::Matrix& emissions, std::span<const Span> kept) {
  const auto length = static_cast<std::uint32_t>(emissions.rows());
  by_type_.assign(std::size_t{length} * Columns::blocks * width(), learn::forbidden);
  float* out = by_type_.data();
  for (const auto token : Indices(0, length)) {
    for (std::uint32_t role = 0; role < Columns::blocks; ++role, out += width()) {
      const float* block = emissions.data(token) + columns_.of(role, 0);
      const float shared = block[columns_.types];
      const float value = value_of(static_cast<Role>(role));
      std::transform(block, block + columns_.types, out,
                     [&](float own) { return value * (own + shared); });
    }
  }

  spans.clear();
  scores.clear();
  ranges.clear();
  range_of.clear();
  for (const auto begin : Indices(0, length)) {
    find_from(begin, std::min(length, begin + limits_.longest));
    for (; !kept.empty() && kept[0].begin == begin; kept = kept.subspan(1)) {
      if (std::ranges::count(found_, kept[0], &Scored::span) == 0)
        found_.push_back({kept[0], score_of(kept[0])});
    }
    std::ranges::sort(found_, {},
                      [](const Scored& each) { return std::pair(~each.span.end, each.span.type); });
    for (const auto& [span, score] : found_) {
      if (ranges.empty() || ranges.back().begin != begin || ranges.back().end != span.end)
        ranges.push_back({begin, span.end});
      spans.push_back(span);
      scores.push_back(score);
      range_of.push_back(static_cast<std::uint32_t>(ranges.size() - 1));
    }
  }
}

// Keeps the best so far in `found_`, the worst last.
void Candidates::find_from(std::uint32_t begin, std::uint32_t past) {
  found_.clear();
  const std::size_t size = width();
  so_far_.assign(of_role(begin, first), of_role(begin, first) + size);
  float* __restrict const so_far = so_far_.data();
  float floor = limits_.floor;
  for (std::uint32_t token = begin; token < past; ++token) {
    const float* inner = of_role(token, within);
    const float* edge = of_role(token, last);
    const float* lone = of_role(token, alone);
    const float is_lone = token == begin ? 1 : 0;
    const auto score = [&](std::size_t type) {
      return so_far[type] + edge[type] + is_lone * lone[type];
    };
    int is_any_good = 0;
    for (std::size_t type = 0; type < size; ++type) {
      so_far[type] += inner[type];
      is_any_good |= static_cast<int>(score(type) > floor);
    }
    for (std::uint32_t type = 0; is_any_good != 0 && type < columns_.types; ++type) {
      if (!(score(type) > floor)) continue;
      const auto place =
          std::ranges::upper_bound(found_, score(type), std::greater(), &Scored::score);
      found_.insert(place, {{begin, token + 1, type}, score(type)});
      if (found_.size() > max_candidates) found_.pop_back();
      if (found_.size() == max_candidates) floor = found_.back().score;
    }
  }
}

float Candidates::score_of(Span span) const {
  const auto [begin, end, type] = span;
  float score = of_role(begin, first)[type] + of_role(end - 1, last)[type];
  for (const auto token : Indices(begin, end)) score += of_role(token, within)[type];
  return end - begin == 1 ? score + of_role(begin, alone)[type] : score;
}

void Candidates::add_scores(const learn::Matrix& of_ranges) {
  for (std::size_t i = 0; i < spans.size(); ++i)
    scores[i] += of_ranges[range_of[i]][spans[i].type] + of_ranges[range_of[i]][columns_.types];
}

}  // namespace tagline::span_tagger

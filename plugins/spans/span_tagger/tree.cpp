#include "tree.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::span_tagger {

double Tree::solve(Mode mode, std::span<const Span> spans, std::span<const float> scores,
                   const learn::Matrix* nesting, Columns columns) {
  const auto count = static_cast<std::uint32_t>(spans.size());
  next_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    next_[i] = i + 1;
    while (next_[i] < count && spans[next_[i]].begin < spans[i].end) ++next_[i];
  }
  inside_.resize(count);
  sums_.resize(count + 1);
  chances_.clear();
  const auto choose_children = [&](const Span* parent, std::uint32_t first, std::uint32_t past) {
    sums_[past] = 0;
    for (std::uint32_t i = past; i-- > first;) {
      sums_[i] = sums_[i + 1];
      double& chance = chances_.emplace_back(0);
      if (parent != nullptr && spans[i].end > parent->end) continue;
      double taken = inside_[i] + sums_[next_[i]];
      if (nesting != nullptr) {
        const auto [row, block] = Nesting(parent, spans[i], columns);
        taken += (*nesting)[row][columns.of(block, spans[i].type)] +
                 (*nesting)[row][columns.shared(block)];
      }
      const double gain = taken - sums_[i];
      const double odds = mode == Mode::sum ? std::exp(-std::abs(gain)) : 0;
      chance = (gain > 0 ? 1 : odds) / (1 + odds);
      sums_[i] = std::max(taken, sums_[i]) + (odds > 0 ? std::log(1 + odds) : 0);
    }
    return sums_[first];
  };
  for (std::uint32_t p = count; p-- > 0;)
    inside_[p] = scores[p] + choose_children(&spans[p], p + 1, next_[p]);
  const double total = choose_children(nullptr, 0, count);
  spread(spans);
  return total;
}

// Retraces the choices from the outside in, which is the reverse of their order.
void Tree::spread(std::span<const Span> spans) {
  const auto count = static_cast<std::uint32_t>(spans.size());
  marginals_.assign(count, 0);
  edges_.clear();
  std::vector<double>& reached = sums_;
  auto chance = chances_.rbegin();
  const auto share_out = [&](const Span* parent, double probability, std::uint32_t first,
                             std::uint32_t past) {
    std::fill(reached.begin() + first, reached.begin() + past + 1, 0);
    reached[first] = probability;
    for (std::uint32_t i = first; i < past; ++i) {
      const double taken = reached[i] * *chance++;
      reached[i + 1] += reached[i] - taken;
      if (!(taken > 0)) continue;
      reached[next_[i]] += taken;
      marginals_[i] += taken;
      edges_.push_back({parent, i, taken});
    }
  };
  share_out(nullptr, 1, 0, count);
  for (std::uint32_t p = 0; p < count; ++p) share_out(&spans[p], marginals_[p], p + 1, next_[p]);
}

}  // namespace tagline::span_tagger

#include "core/distill/ranking.hpp"

namespace tagline::core::distill {

Ranking::Ranking(const Pool& pool, Pool::Numbers candidates,
                 const std::function<bool(const Pool::Sentence&)>& is_free)
    : pool_(pool) {
  for (const auto sentence : candidates) {
    queue_.push({is_free(pool.sentences()[sentence]), worth_of(sentence), sentence});
  }
}

float Ranking::worth_of(std::uint32_t sentence) const {
  // Or else headlines and scraps would win, which are unlike most text.
  constexpr float overhead = 20;
  float sum = 0;
  for (const auto [word, weight] : pool_.doubts(sentence)) {
    const auto share = shares_.find(word);
    sum += weight * (share != shares_.end() ? share->second : 1);
  }
  return sum / (static_cast<float>(pool_.sentences()[sentence].tokens) + overhead);
}

std::optional<std::uint32_t> Ranking::next() {
  while (!queue_.empty()) {
    Entry best = queue_.top();
    queue_.pop();
    best.worth = worth_of(best.sentence);
    if (!queue_.empty() && best < queue_.top()) {
      queue_.push(best);
      continue;
    }
    for (const Pool::Doubt doubt : pool_.doubts(best.sentence)) {
      shares_.try_emplace(doubt.word, 1).first->second /= 2;
    }
    return best.sentence;
  }
  return std::nullopt;
}

}  // namespace tagline::core::distill

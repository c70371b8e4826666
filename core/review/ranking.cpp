#include "core/review/ranking.hpp"

#include <algorithm>

namespace tagline::core {

void add_doubts(Layer words, std::span<const Layer> guesses, std::uint32_t sentence,
                std::vector<Doubt>& out) {
  // Most words are far below this, and together they would count for little.
  constexpr float min_doubt = 0.02F;
  const Indices tokens = words.view().sequence(sentence);
  const std::size_t start = out.size();
  for (const auto token : tokens) out.push_back({static_cast<std::uint32_t>(words.hash(token)), 0});
  const auto raise = [&](std::uint32_t token, float score) {
    float& weight = out[start + token - tokens.first()].weight;
    weight = std::max(weight, 1 - score);
  };
  for (const Layer guess : guesses) {
    if (guess.kind() == Kind::labels) {
      for (const auto token : tokens) raise(token, guess.value(token));
      continue;
    }
    for (const auto item : guess.items(sentence)) {
      const auto [begin, end] = guess.range(item);
      for (const auto token : Indices(begin, end)) raise(token, guess.value(item));
    }
  }
  const auto slight =
      std::ranges::remove_if(out.begin() + static_cast<std::ptrdiff_t>(start), out.end(),
                             [](Doubt doubt) { return doubt.weight < min_doubt; });
  out.erase(slight.begin(), slight.end());
}

float Ranking::worth_of(const Entry& entry) const {
  // Or else headlines and scraps would win, which are unlike most text.
  constexpr float overhead = 20;
  float sum = 0;
  for (const auto [word, weight] : entry.doubts) {
    const auto share = shares_.find(word);
    sum += weight * (share != shares_.end() ? share->second : 1);
  }
  return sum / (static_cast<float>(entry.tokens) + overhead);
}

void Ranking::add(Entry entry) {
  entry.worth = worth_of(entry);
  queue_.push(entry);
}

std::optional<Ranking::Entry> Ranking::next() {
  while (!queue_.empty()) {
    Entry best = queue_.top();
    queue_.pop();
    best.worth = worth_of(best);
    if (!queue_.empty() && IsWorse()(best, queue_.top())) {
      queue_.push(best);
      continue;
    }
    for (const Doubt doubt : best.doubts) shares_.try_emplace(doubt.word, 1).first->second /= 2;
    return best;
  }
  return std::nullopt;
}

}  // namespace tagline::core

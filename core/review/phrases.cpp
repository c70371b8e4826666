#include "core/review/phrases.hpp"

#include <algorithm>
#include <tagline/hash_table.hpp>

#include "core/eval/marks.hpp"

namespace tagline::core {
namespace {

constexpr std::size_t max_places = 5;
constexpr std::uint32_t max_phrase_tokens = 16;

}  // namespace

PhraseCounts::PhraseCounts(const Score& score)
    : dataset_(*score.dataset),
      layer_(score.target.layer),
      words_(dataset_.columns().find("word")->get()),
      column_(dataset_.columns().find(score.target.gold.column)->get()),
      as_spans_(compares_spans(score)) {
  // In a file of features every word is the same blank.
  if (column_.kind() != Kind::labels || words_.dictionary().size() < 2) return;
  as_spans_ ? count_spans(score.gold->get()) : count_labels();
}

void PhraseCounts::count_labels() {
  for (const auto sentence : words_.view().sequences()) {
    const Indices units = words_.view().sequence(sentence);
    for (std::uint32_t token = units.first() + 1; token + 1 < units.past(); ++token) {
      if (is_known(token))
        add(hash_of({token - 1, token + 2}), {token, token + 1}, column_.text(token));
    }
  }
}

void PhraseCounts::count_spans(Layer gold) {
  MarkReader reader(gold);
  std::vector<bool> is_taken(words_.view().unit_count());
  for (const auto sentence : words_.view().sequences()) {
    const std::uint32_t first = words_.view().sequence(sentence).first();
    for (const Mark& mark : reader.read(sentence, true)) {
      const Range tokens{first + mark.begin, first + mark.end};
      std::fill(is_taken.begin() + tokens.begin, is_taken.begin() + tokens.end, true);
      if (mark.end - mark.begin <= max_phrase_tokens) add(hash_of(tokens), tokens, mark.label);
    }
  }
  for (const auto sentence : words_.view().sequences()) {
    const Indices units = words_.view().sequence(sentence);
    for (const auto begin : units) {
      std::uint64_t hash = 1;
      for (const auto token : Indices(begin, std::min(begin + max_phrase_tokens, units.past()))) {
        if (is_taken[token] || !is_known(token)) break;
        hash = mix(hash, words_.hash(token));
        if (numbers_.contains(hash)) add(hash, {begin, token + 1}, "O");
      }
    }
  }
}

std::uint64_t PhraseCounts::hash_of(Range tokens) const {
  std::uint64_t hash = 1;
  for (const auto token : Indices(tokens.begin, tokens.end)) hash = mix(hash, words_.hash(token));
  return hash;
}

void PhraseCounts::add(std::uint64_t hash, Range tokens, std::string_view label) {
  const auto [entry, is_new] = numbers_.try_emplace(hash, phrases_.size());
  if (is_new) phrases_.push_back({tokens});
  std::vector<Use>& uses = phrases_[entry->second].uses;
  auto use = std::ranges::find(uses, label, &Use::label);
  if (use == uses.end()) use = uses.insert(use, {std::string(label)});
  if (++use->count <= max_places) use->starts.push_back(tokens.begin);
}

std::uint32_t PhraseCounts::count(Range tokens, std::string_view label) const {
  const auto found = numbers_.find(hash_of(tokens));
  if (found == numbers_.end()) return 0;
  const std::vector<Use>& uses = phrases_[found->second].uses;
  const auto use = std::ranges::find(uses, label, &Use::label);
  return use != uses.end() ? use->count : 0;
}

std::vector<Inconsistency> PhraseCounts::inconsistencies() const {
  const auto place_of = [&](std::uint32_t token) { return file_place_of(dataset_, token); };
  std::vector<Inconsistency> found;
  for (const auto& [tokens, uses] : phrases_) {
    if (uses.size() < 2) continue;
    std::string text = dataset_.text_of(tokens);
    if (!as_spans_)
      text =
          fmt::format("{} [{}] {}", words_.text(tokens.begin - 1), text, words_.text(tokens.end));
    Inconsistency& phrase = found.emplace_back(layer_, std::move(text));
    for (const auto& [label, count, starts] : uses)
      phrase.uses.push_back({label, count, transformed(starts, place_of)});
    std::ranges::stable_sort(phrase.uses, std::greater(), &Inconsistency::Use::count);
  }
  std::ranges::stable_sort(found, std::greater(), [](const Inconsistency& phrase) {
    return 1.0 * phrase.uses.front().count / phrase.uses.back().count;
  });
  return found;
}

}  // namespace tagline::core

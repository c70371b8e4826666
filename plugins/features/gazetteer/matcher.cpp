#include "matcher.hpp"

namespace tagline::gazetteer {

void Matcher::read(Dictionary words) {
  words_.clear();
  pieces_.clear();
  for (const Symbol symbol : words.symbols()) {
    Word& word = words_.emplace_back();
    word.first_piece = pieces_.size();
    splitter_.split(words[symbol], pieces_);
    word.piece_count = pieces_.size() - word.first_piece;
    word.node = descend(root, pieces_of(word));
  }
  // With no branch between them, the cache misses of a large trie overlap.
  for (const Word& word : words_) trie_.prefetch(word.node);
  for (Word& word : words_) {
    if (word.piece_count > 0) word.facts = trie_.facts_of(word.node);
  }
}

std::span<const labels::Span> Matcher::match(Layer words, Indices sentence) {
  for (const labels::Span old : matches_) list_ends_[old.type] = 0;
  matches_.clear();
  for (std::uint32_t begin = 0; begin < sentence.size(); ++begin) match_at(words, sentence, begin);
  return matches_;
}

void Matcher::match_at(Layer words, Indices sentence, std::uint32_t begin) {
  const Word& first = words_[words.label(sentence.first() + begin)];
  Node node = first.node;
  std::span<const Fact> facts = first.facts;
  for (std::uint32_t end = begin + 1; !facts.empty(); ++end) {
    for (const Fact fact : facts) {
      if (list_of(fact) < list_ends_.size()) offer({begin, end, list_of(fact)});
    }
    if (list_of(facts.back()) != goes_on || end == sentence.size()) return;
    const Word& next = words_[words.label(sentence.first() + end)];
    if (next.piece_count == 0) return;
    node = descend(node, pieces_of(next));
    facts = trie_.facts_of(node);
  }
}

// Offers come by `begin`, and then from short to long.
void Matcher::offer(labels::Span match) {
  std::uint32_t& list_end = list_ends_[match.type];
  if (list_end <= match.begin) {
    matches_.push_back(match);
    list_end = match.end;
    return;
  }
  for (auto old = matches_.rbegin(); old != matches_.rend() && old->begin == match.begin; ++old) {
    if (old->type == match.type) list_end = old->end = match.end;
  }
}

}  // namespace tagline::gazetteer

#include "lessons.hpp"

#include <algorithm>
#include <deque>
#include <tagline/text/normal_form.hpp>
#include <tagline/text/unicode.hpp>

#include "gaps.hpp"

namespace tagline::tokenizer {
namespace {

// Some sentences in a row, with the right break before each piece and each token.
struct Passage {
  std::vector<Piece> pieces;
  std::vector<Piece> tokens;
  std::vector<bool> starts_token;     // for each piece
  std::vector<bool> starts_sentence;  // for each token
};

// `starts` has the first byte of each gold token, and whether it begins a sentence.
Passage passage_of(std::string_view text, const std::vector<std::pair<Offset, bool>>& starts,
                   PieceCutter& cutter) {
  Passage passage;
  cutter.cut(text, passage.pieces);
  const std::span<const Piece> pieces = passage.pieces;
  auto start = starts.begin();
  std::size_t first = 0;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    // A token that begins inside a piece cannot be found.
    bool is_start = at == 0;
    bool is_sentence_start = at == 0;
    for (; start != starts.end() && start->first <= pieces[at].bytes.begin; ++start) {
      if (at > 0 && start->first < pieces[at - 1].bytes.end) continue;
      is_start = true;
      is_sentence_start = is_sentence_start || start->second;
    }
    passage.starts_token.push_back(is_start);
    if (!is_start) continue;
    if (at > 0) passage.tokens.push_back(joined(pieces.subspan(first, at - first)));
    passage.starts_sentence.push_back(is_sentence_start);
    first = at;
  }
  if (!pieces.empty()) passage.tokens.push_back(joined(pieces.subspan(first)));
  return passage;
}

std::vector<Passage> passages_of(const GoldText& gold, const RuleSet& rules) {
  // What is counted in a passage is hidden from it, so a long one would learn from too little.
  constexpr std::size_t max_sentences = 50;
  PieceCutter cutter(rules);
  std::vector<Passage> passages;
  std::string text;
  std::vector<std::pair<Offset, bool>> starts;
  std::size_t sentences = 0;
  const auto finish = [&] {
    passages.push_back(passage_of(text, starts, cutter));
    text.clear();
    starts.clear();
    sentences = 0;
  };
  const View view = gold.words.view();
  for (const auto sentence : view.sequences()) {
    const Indices words = view.sequence(sentence);
    if (words.empty()) continue;
    if (gold.spaces.text(words.first()) == "\n\n" || sentences == max_sentences) finish();
    ++sentences;
    for (const auto word : words) {
      if (gold.tokens.text(word).empty()) continue;
      if (!gold.spaces.text(word).empty()) text += ' ';
      starts.emplace_back(static_cast<Offset>(text.size()), word == words.first());
      text += gold.tokens.text(word);
    }
  }
  finish();
  return passages;
}

// Calls visit(question, gap, whether the rules are wrong there) for each gap.
template <class Visit>
void for_each_gap(const Passage& passage, const Visit& visit) {
  const auto ask = [&](const Question& question, std::span<const Piece> pieces,
                       const std::vector<bool>& breaks) {
    for (Gap gap{pieces, 0, 1}; gap.at < pieces.size(); ++gap.at) {
      if (!gap[0].is_settled) visit(question, gap, question.is_break(gap) != breaks[gap.at]);
      if (breaks[gap.at]) gap.first = gap.at;
    }
  };
  ask(token_question, passage.pieces, passage.starts_token);
  ask(sentence_question, passage.tokens, passage.starts_sentence);
}

std::vector<std::uint64_t> keys_of(const Passage& passage) {
  std::vector<std::uint64_t> keys;
  const std::span<const Piece> pieces = passage.pieces;
  for (std::size_t first = 0, at = 1, token = 0; at <= pieces.size(); ++at) {
    if (at < pieces.size() && !passage.starts_token[at]) continue;
    keys_of_token(pieces.subspan(first, at - first), at < pieces.size() ? &pieces[at] : nullptr,
                  passage.starts_sentence[token++], keys);
    first = at;
  }
  return keys;
}

}  // namespace

void learn_gaps(const GoldText& gold, const RuleSet& rules, const Training& training,
                BlobWriter& blob) {
  const std::vector<Passage> passages = passages_of(gold, rules);
  std::vector<Counts::Slot> entries;
  learn::KeyTable numbers;
  const auto count = [&](std::uint64_t key) {
    ++entries[numbers.number(key, [&] { entries.push_back({key, 0}); })].count;
  };
  for (const Passage& passage : passages) {
    std::ranges::for_each(keys_of(passage), count);
    for_each_gap(passage, [&](const Question& question, const Gap& gap, bool is_wrong) {
      if (is_wrong) count(question.kind_of(gap));
    });
  }
  std::vector<Counts::Slot> slots = HashTable<Counts::Slot>::build(entries, 2 * entries.size() + 1);
  blob.array(slots);

  // A passage's own tokens are taken out of the counts while it is described, as new text's will
  // be.
  const HashTable<Counts::Slot> table(slots);
  const Counts counts(slots);
  learn::Ranker::Trainer ranker;
  learn::Choice choice;
  for (const Passage& passage : passages) {
    const std::vector<std::uint64_t> keys = keys_of(passage);
    for (const std::uint64_t key : keys) --slots[table.find(key) - slots.data()].count;
    for_each_gap(passage, [&](const Question& question, const Gap& gap, bool is_wrong) {
      if (counts[question.kind_of(gap)] == 0) return;
      question.describe(gap, counts, choice);
      ranker.add(choice, is_wrong ? overruled : 0);
    });
    for (const std::uint64_t key : keys) ++slots[table.find(key) - slots.data()].count;
  }
  ranker.train(training, blob);
}

Neighbours neighbours_of(std::string_view before, std::string_view after) {
  return {text::hash(before), ~text::hash(after)};
}

void learn_multiword_tokens(const GoldText& gold, const Training& training, BlobWriter& blob) {
  std::deque<std::string> strings;
  std::deque<Neighbours> neighbours;
  std::vector<rewrite::Example> examples;
  std::vector<std::uint32_t> firsts;  // of each token's words
  std::string buffer;
  bool has_any = false;
  const View view = gold.words.view();
  for (const auto sentence : view.sequences()) {
    const Indices words = view.sequence(sentence);
    firsts.clear();
    for (const auto word : words) {
      if (!gold.tokens.text(word).empty()) firsts.push_back(word);
    }
    const auto token = [&](std::size_t i) {
      return i < firsts.size() ? gold.tokens.text(firsts[i]) : "";
    };
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      const Indices own(firsts[i], i + 1 < firsts.size() ? firsts[i + 1] : words.past());
      const std::string& normal = strings.emplace_back(text::normal_form(token(i), buffer));
      examples.push_back(
          {{.word = normal,
            .context = neighbours.emplace_back(neighbours_of(token(i - 1), token(i + 1)))},
           normal});
      if (own.size() == 1) continue;
      has_any = true;
      std::string& result = strings.emplace_back();
      for (const auto word : own)
        result.append(text::normal_form(gold.words.text(word), buffer)) += rewrite::word_separator;
      result.pop_back();
      examples.back().result = result;
    }
  }
  blob.value<std::uint8_t>(has_any ? 1 : 0);
  if (has_any) rewrite::Rewriter::train(examples, training, blob);
}

}  // namespace tagline::tokenizer

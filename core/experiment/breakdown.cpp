#include "core/experiment/breakdown.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <unordered_set>

#include "core/base/hash.hpp"

namespace tagline::core::experiment {
namespace {

constexpr std::size_t max_mistakes = 50;
constexpr std::uint32_t max_words = 60;

// Without its words; nothing if the sentence is right.
std::optional<Mistake> compare(std::vector<Mark> gold, std::vector<Mark> predicted, Kind kind,
                               bool as_spans) {
  // Of ranked values the best one counts, and it may match any in the gold.
  const bool is_ranked = kind == Kind::values;
  if (is_ranked && predicted.size() > 1) predicted.resize(1);
  flag_unmatched(gold, predicted);
  const bool has_missed = std::ranges::any_of(gold, &Mark::is_wrong);
  const bool has_spurious = std::ranges::any_of(predicted, &Mark::is_wrong);
  if (!has_spurious && (!has_missed || (is_ranked && !predicted.empty()))) return std::nullopt;
  if (!as_spans) {
    std::erase_if(gold, std::not_fn(&Mark::is_wrong));
    std::erase_if(predicted, std::not_fn(&Mark::is_wrong));
  }
  return Mistake{.gold = std::move(gold), .predicted = std::move(predicted)};
}

// Of a long sentence, only those around the first error.
void add_words(Layer words, Indices units, Mistake& mistake) {
  std::uint32_t first_error = units.size();
  for (const auto* marks : {&mistake.gold, &mistake.predicted}) {
    const auto wrong = std::ranges::find_if(*marks, &Mark::is_wrong);
    if (wrong != marks->end()) first_error = std::min(first_error, wrong->begin);
  }
  const std::uint32_t end =
      std::min(units.size(), std::max(max_words, first_error + max_words / 2));
  const std::uint32_t begin = end - std::min(end, max_words);
  for (const auto at : Indices(begin, end))
    mistake.words.emplace_back(words.text(units.first() + at));
  for (auto* marks : {&mistake.gold, &mistake.predicted}) {
    std::erase_if(*marks, [&](const Mark& mark) { return mark.end <= begin || mark.begin >= end; });
    for (Mark& mark : *marks) {
      mark.begin = std::max(mark.begin, begin) - begin;
      mark.end = std::min(mark.end, end) - begin;
    }
  }
}

std::uint64_t hash_words(const Dataset& dataset, std::uint32_t sentence, const Mark& mark) {
  const std::uint32_t first = dataset.view().sequence(sentence).first();
  std::string text;
  for (const auto unit : Indices(first + mark.begin, first + mark.end)) {
    text.append(dataset.words()->get().text(unit)).push_back('\n');
  }
  return hash_of(text);
}

std::unordered_set<std::uint64_t> spans_in(const Dataset& dataset, const std::string& column) {
  const LayerPtr layer = gold_to_score(dataset, column);
  MarkReader gold(layer->get());
  std::unordered_set<std::uint64_t> hashes;
  for (const auto sentence : dataset.view().sequences()) {
    for (const Mark& mark : gold.read(sentence, true)) {
      hashes.insert(hash_words(dataset, sentence, mark));
    }
  }
  return hashes;
}

// Has the evaluator score only the spans whose words are, or are not, among `seen`.
SpanGroup score_group(const Score& score, const std::unordered_set<std::uint64_t>& seen,
                      bool wants_seen, const Context& context) {
  const Dataset& test = *score.dataset;
  const auto filtered = [&](const LayerPtr& layer) {
    MarkReader reader(layer->get());
    LayerData spans{.kind = Kind::spans};
    for (const auto sentence : test.view().sequences()) {
      const std::uint32_t first = test.view().sequence(sentence).first();
      for (const Mark& mark : reader.read(sentence, true)) {
        if (seen.contains(hash_words(test, sentence, mark)) != wants_seen) continue;
        spans.symbols.push_back(spans.dictionary.intern(mark.label));
        spans.ranges.push_back({first + mark.begin, first + mark.end});
      }
      spans.end_row();
    }
    return seal(std::move(spans), test.columns().root);
  };
  const LayerPtr gold = filtered(score.gold);
  const LayerPtr counts = score.evaluator->count(gold, filtered(score.predicted), {}, context);
  SpanGroup group{static_cast<double>(gold->data().symbols.size())};
  const std::vector<double> sums = sum_counts(counts->get());
  for (const Symbol name : counts->get().dictionary().symbols()) {
    group.sums[std::string(counts->get().dictionary()[name])] += sums[name];
  }
  return group;
}

}  // namespace

void break_down(const Score& score, const Dataset* train, LayerOutcome& outcome,
                const Context& context) {
  MarkReader gold(score.gold->get());
  MarkReader predicted(score.predicted->get());
  const bool as_spans = gold.has_spans() || predicted.has_spans();
  const Layer words = score.dataset->columns().find("word")->get();
  for (const auto sentence : words.view().sequences()) {
    auto mistake = compare(gold.read(sentence, as_spans), predicted.read(sentence, as_spans),
                           score.predicted->get().kind(), as_spans);
    if (!mistake) continue;
    add_words(words, words.view().sequence(sentence), *mistake);
    outcome.mistakes.push_back(std::move(*mistake));
  }
  outcome.wrong_sentences = static_cast<std::uint32_t>(outcome.mistakes.size());
  outcome.mistakes = sample_of(std::move(outcome.mistakes));

  if (!as_spans || train == nullptr) return;
  const auto seen = spans_in(*train, score.target.gold.column);
  try {
    for (const bool is_seen : {true, false}) {
      outcome.groups[is_seen ? "seen" : "unseen"] = score_group(score, seen, is_seen, context);
    }
  } catch (const Failure&) {
    outcome.groups.clear();  // an evaluator need not accept spans
  }
}

std::vector<Mistake> sample_of(std::vector<Mistake> mistakes) {
  if (mistakes.size() <= max_mistakes) return mistakes;
  std::vector<Mistake> sample;
  sample.reserve(max_mistakes);
  for (std::size_t i = 0; i < max_mistakes; ++i) {
    sample.push_back(std::move(mistakes[i * mistakes.size() / max_mistakes]));
  }
  return sample;
}

}  // namespace tagline::core::experiment

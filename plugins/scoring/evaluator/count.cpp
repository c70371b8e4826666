#include "count.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "calibration.hpp"
#include "column.hpp"
#include "counts.hpp"

namespace tagline::evaluator {
namespace {

using labels::Span;

// One sentence's cells of the confusion matrix.
class Cells {
 public:
  Cells(const Names& names, Values& out) : names_(names), out_(out) {}

  void add(std::uint32_t gold, std::uint32_t predicted) {
    const auto [entry, is_new] = symbols_.try_emplace(std::uint64_t{gold} << 32 | predicted);
    if (is_new) {
      entry->second = out_.symbol(separator, names_[gold], separator, names_[predicted]);
      counts_.resize(entry->second + 1);
    }
    if (counts_[entry->second]++ == 0) touched_.push_back(entry->second);
  }

  void flush() {
    for (const Symbol cell : touched_) {
      out_.add(cell, static_cast<float>(std::exchange(counts_[cell], 0)));
    }
    touched_.clear();
  }

 private:
  const Names& names_;
  Values& out_;
  std::unordered_map<std::uint64_t, Symbol> symbols_;
  std::vector<std::uint32_t> counts_;  // for each symbol
  std::vector<Symbol> touched_;
};

bool has_overlaps(Layer layer) {
  if (layer.kind() != Kind::spans) return false;
  labels::SpanReader reader(layer);
  std::vector<Span> spans;
  for (const auto sequence : layer.view().sequences()) {
    const auto read = reader.read(sequence);
    spans.assign(read.begin(), read.end());
    labels::sort_outside_in(spans);
    if (std::ranges::adjacent_find(spans, [](Span a, Span b) { return b.begin < a.end; }) !=
        spans.end())
      return true;
  }
  return false;
}

// Writes the outermost spans as tags.
void encode_outermost(std::vector<Span> spans, labels::Scheme scheme, std::span<labels::Tag> out) {
  labels::sort_outside_in(spans);
  labels::Levels levels;
  std::erase_if(spans, [&](Span span) { return levels.place(span.begin, span.end) > 0; });
  labels::encode(spans, scheme, out);
}

class Counter {
 public:
  Counter(const Comparison& comparison, bool strict, Values& out)
      : gold_(comparison.gold, names_),
        predicted_(comparison.predicted, names_),
        schemes_(recognise_schemes(gold_, predicted_)),
        known_(comparison.known),
        strict_(strict),
        counts_depths_(has_overlaps(comparison.gold) || has_overlaps(comparison.predicted)),
        out_(out),
        cells_(names_, out),
        scores_(out) {}

  void count(std::uint32_t sequence) {
    units_ = gold_.layer().view().sequence(sequence);
    if (schemes_) {
      gold_.read(sequence, gold_sentence_);
      predicted_.read(sequence, predicted_sentence_);
      take_unknown_spans();
    }
    std::uint32_t scored = 0;
    for (const auto unit : units_) scored += is_scored(unit);
    add(tokens, scored);
    bool is_right = (predicted_.has_labels() || gold_.has_labels()) && count_tokens() == scored;
    if (schemes_) {
      add(stray_labels, count_strays(gold_) + count_strays(predicted_));
      if (strict_) drop_ill_formed();
      if (!predicted_.has_labels() && has_scores()) count_span_scores(sequence);
      if (scored < units_.size()) split_at_unscored_tokens(predicted_sentence_.spans);
      if (counts_depths_) count_depths();
      is_right = pair_spans(gold_sentence_.spans, predicted_sentence_.spans);
    }
    add(sequences, scored > 0 ? 1 : 0);
    add(correct_sequences, scored > 0 && is_right ? 1 : 0);
    cells_.flush();
    scores_.flush();
    out_.end_sequence();
  }

 private:
  void add(Total total, std::size_t count) {
    if (!totals_[total]) totals_[total] = out_.symbol(total_names[total]);
    out_.add(*totals_[total], static_cast<float>(count));
  }

  bool is_scored(std::uint32_t unit) const {
    if (gold_.has_labels()) return gold_.label(unit) != unknown_label_;
    return !is_unknown_[unit - units_.first()];
  }

  // Gold that comes as spans marks its unknown labels with spans of that type.
  void take_unknown_spans() {
    if (gold_.has_labels()) return;
    is_unknown_.assign(units_.size(), false);
    std::erase_if(gold_sentence_.spans, [&](Span span) {
      if (span.type != unknown_label_) return false;
      std::fill(is_unknown_.begin() + span.begin, is_unknown_.begin() + span.end, true);
      return true;
    });
  }

  bool has_scores() const { return predicted_.layer().has_values(); }

  void count_span_scores(std::uint32_t sequence) {
    const Layer layer = predicted_.layer();
    const auto whole = [](Span span) { return std::tuple(span.begin, span.end, span.type); };
    std::ranges::sort(gold_sentence_.spans, {}, whole);
    for (const auto item : layer.items(sequence)) {
      const Range range = layer.range(item);
      bool is_known = true;
      for (const auto unit : Indices(range.begin, range.end))
        is_known = is_known && is_scored(unit);
      const std::tuple found(range.begin - units_.first(), range.end - units_.first(),
                             names_.number(layer.name(item)));
      if (is_known)
        scores_.add(layer.value(item),
                    std::ranges::binary_search(gold_sentence_.spans, found, {}, whole));
    }
  }

  void count_depths() {
    const auto key = [](Span span) { return std::tuple(span.begin, ~span.end, span.type); };
    std::array<std::array<std::uint32_t, 4>, depth_count> counts{};
    const auto add_side = [&](const auto& own, const auto& other, DepthCount all,
                              DepthCount shared) {
      std::vector<Span> open;
      for (const Span span : own) {
        std::erase_if(open, [&](Span outer) { return outer.end <= span.begin; });
        const std::size_t depth = std::ranges::count_if(open, [&](Span outer) {
          return outer.end >= span.end && outer.end - outer.begin > span.end - span.begin;
        });
        open.push_back(span);
        auto& row = counts[std::min(depth, depth_count - 1)];
        ++row[all];
        row[shared] += std::ranges::binary_search(other, key(span), {}, key);
      }
    };
    labels::sort_outside_in(gold_sentence_.spans);
    labels::sort_outside_in(predicted_sentence_.spans);
    add_side(gold_sentence_.spans, predicted_sentence_.spans, gold_at, found_at);
    add_side(predicted_sentence_.spans, gold_sentence_.spans, predicted_at, right_at);
    for (std::size_t depth = 0; depth < depth_count; ++depth) {
      for (const DepthCount count : {gold_at, found_at, predicted_at, right_at}) {
        if (counts[depth][count] == 0) continue;
        std::optional<Symbol>& symbol = depth_symbols_[depth][count];
        if (!symbol) symbol = out_.symbol(depth_name(depth, count));
        out_.add(*symbol, static_cast<float>(counts[depth][count]));
      }
    }
  }

  // Returns how many are right.
  std::uint32_t count_tokens() {
    if (schemes_) put_in_one_scheme();
    std::uint32_t correct = 0;
    std::uint32_t unknown = 0;
    std::uint32_t correct_unknown = 0;
    for (const auto unit : units_) {
      if (!is_scored(unit)) continue;
      if (!schemes_) cells_.add(gold_.label(unit), predicted_.label(unit));
      const bool is_right = is_correct(unit);
      const bool is_unknown = !known_.empty() && known_[unit] == 0;
      if (predicted_.has_labels() && has_scores())
        scores_.add(predicted_.layer().value(unit), is_right);
      correct += is_right;
      unknown += is_unknown;
      correct_unknown += is_right && is_unknown;
    }
    add(correct_tokens, correct);
    if (known_.empty()) return correct;
    add(unknown_tokens, unknown);
    add(correct_unknown_tokens, correct_unknown);
    return correct;
  }

  // Predicted tags are left as they are, so that an ill-formed tag still counts as wrong.
  void put_in_one_scheme() {
    expected_ = gold_sentence_.tags;
    found_ = predicted_sentence_.tags;
    if (!predicted_.has_labels()) {
      found_.resize(units_.size());
      return encode_outermost(predicted_sentence_.spans, schemes_->gold, found_);
    }
    if (gold_.has_labels() && schemes_->gold == schemes_->predicted) return;
    expected_.resize(units_.size());
    encode_outermost(gold_sentence_.spans, schemes_->predicted, expected_);
  }

  bool is_correct(std::uint32_t unit) const {
    const auto is_tag = [&](const Column& column) {
      return !column.has_labels() ||
             (!column.is_stray(unit) && column.label(unit) != unknown_label_);
    };
    if (schemes_ && is_tag(gold_) && is_tag(predicted_)) {
      return expected_[unit - units_.first()] == found_[unit - units_.first()];
    }
    return gold_.has_labels() && predicted_.has_labels() &&
           gold_.label(unit) == predicted_.label(unit);
  }

  std::uint32_t count_strays(const Column& column) const {
    if (!column.has_labels()) return 0;
    std::uint32_t strays = 0;
    for (const auto unit : units_) strays += column.is_stray(unit);
    return strays;
  }

  void drop_ill_formed() {
    const auto is_ill_formed = [](const Sentence& sentence, Span span, labels::Scheme scheme) {
      return !sentence.tags.empty() && !labels::is_well_formed(sentence.tags, span, scheme);
    };
    add(ill_formed_gold, std::erase_if(gold_sentence_.spans, [&](Span span) {
          return is_ill_formed(gold_sentence_, span, schemes_->gold) && !borders_unscored(span);
        }));
    add(ill_formed_predicted, std::erase_if(predicted_sentence_.spans, [&](Span span) {
          return is_ill_formed(predicted_sentence_, span, schemes_->predicted);
        }));
  }

  // Then the tag that would make it well-formed may be the one that nobody knows.
  bool borders_unscored(Span span) const {
    return (span.begin > 0 && !is_scored(units_.first() + span.begin - 1)) ||
           (span.end < units_.size() && !is_scored(units_.first() + span.end));
  }

  // An unscored token ends a gold span, so it must end a predicted one too.
  void split_at_unscored_tokens(std::vector<Span>& spans) const {
    for (const Span span : std::exchange(spans, {})) {
      std::uint32_t begin = span.begin;
      for (std::uint32_t at = span.begin; at <= span.end; ++at) {
        if (at < span.end && is_scored(units_.first() + at)) continue;
        if (begin < at) spans.push_back({begin, at, span.type});
        begin = at + 1;
      }
    }
  }

  // Equal spans pair first, then those that differ only in type. The rest are missed or spurious.
  // Returns whether all are equal.
  bool pair_spans(std::vector<Span>& gold, std::vector<Span>& predicted) {
    const auto whole = [](Span span) { return std::tuple(span.begin, span.end, span.type); };
    std::ranges::sort(gold, {}, whole);
    std::ranges::sort(predicted, {}, whole);
    take_pairs(gold, predicted, whole);
    const bool are_equal = gold.empty() && predicted.empty();
    take_pairs(gold, predicted, [](Span span) { return std::tuple(span.begin, span.end); });
    for (const Span span : gold) cells_.add(span.type, no_span_);
    for (const Span span : predicted) cells_.add(no_span_, span.type);
    return are_equal;
  }

  // Counts and removes the spans whose keys are equal. Both lists are sorted by that key.
  template <class Key>
  void take_pairs(std::vector<Span>& gold, std::vector<Span>& predicted, const Key& key) {
    auto gold_kept = gold.begin();
    auto predicted_kept = predicted.begin();
    labels::match_spans(gold, predicted, key, [&](const Span* expected, const Span* found) {
      if (found == nullptr) {
        *gold_kept++ = *expected;
      } else if (expected == nullptr) {
        *predicted_kept++ = *found;
      } else {
        cells_.add(expected->type, found->type);
      }
    });
    gold.erase(gold_kept, gold.end());
    predicted.erase(predicted_kept, predicted.end());
  }

  Names names_;
  std::uint32_t no_span_ = names_.number(no_span);
  std::uint32_t unknown_label_ = names_.number(labels::unknown_label);
  Column gold_;
  Column predicted_;
  std::optional<Schemes> schemes_;
  std::span<const std::uint8_t> known_;
  bool strict_;
  bool counts_depths_;
  Values& out_;
  std::array<std::optional<Symbol>, total_names.size()> totals_;  // only those that apply
  std::array<std::array<std::optional<Symbol>, 4>, depth_count> depth_symbols_;
  Cells cells_;
  ScoreCounter scores_;

  // The sentence being counted.
  Indices units_{0, 0};
  std::vector<bool> is_unknown_;
  Sentence gold_sentence_;
  Sentence predicted_sentence_;
  std::vector<labels::Tag> expected_;
  std::vector<labels::Tag> found_;
};

}  // namespace

void count_sentences(const Comparison& comparison, bool strict, Values& out) {
  Counter counter(comparison, strict, out);
  for (const auto sequence : comparison.gold.view().sequences()) counter.count(sequence);
}

}  // namespace tagline::evaluator

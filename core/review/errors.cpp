#include "core/review/errors.hpp"

#include <algorithm>

#include "core/data/label_columns.hpp"
#include "core/eval/marks.hpp"

namespace tagline::core {
namespace {

constexpr std::uint32_t context_tokens = 8;

// The wrong one of `others` that is most like `mark`, if any overlaps it. They are in order.
const Mark* nearest(const Mark& mark, const std::vector<Mark>& others) {
  constexpr std::ptrdiff_t reach = 32;  // so that a huge sentence takes linear time
  const auto past = std::ranges::lower_bound(others, mark.end, {}, &Mark::begin);
  const Mark* best = nullptr;
  double best_share = 0;
  for (const Mark& other : std::span(past - std::min(past - others.begin(), reach), past)) {
    if (!other.is_wrong || other.end <= mark.begin) continue;
    const double share = 1.0 * (std::min(mark.end, other.end) - std::max(mark.begin, other.begin)) /
                         (std::max(mark.end, other.end) - std::min(mark.begin, other.begin));
    if (share > best_share) std::tie(best, best_share) = std::pair(&other, share);
  }
  return best;
}

class ErrorFinder {
 public:
  explicit ErrorFinder(const Score& score)
      : score_(score),
        dataset_(*score.dataset),
        column_(dataset_.columns().find(score.target.gold.column)->get()),
        gold_(score.gold->get()),
        predicted_(score.predicted->get()),
        as_spans_(compares_spans(score)) {}

  std::vector<LabelError> find() {
    for (const auto sentence : dataset_.view().sequences()) {
      units_ = dataset_.view().sequence(sentence);
      compare(gold_.read(sentence, as_spans_), predicted_.read(sentence, as_spans_));
    }
    return std::move(errors_);
  }

 private:
  void compare(std::vector<Mark> gold, std::vector<Mark> predicted) {
    // Of ranked values the best one counts, and it may match any in the gold.
    const bool is_ranked = score_.predicted->get().kind() == Kind::values;
    if (is_ranked) predicted.resize(std::min<std::size_t>(predicted.size(), gold.empty() ? 0 : 1));
    flag_unmatched(gold, predicted);
    std::vector<bool> is_paired(gold.size());
    for (const Mark& found : predicted) {
      if (!found.is_wrong) continue;
      const Mark* expected = nearest(found, gold);
      if (expected != nullptr) is_paired[expected - gold.data()] = true;
      add(expected, &found);
    }
    if (is_ranked && !predicted.empty()) return;
    for (std::size_t i = 0; i < gold.size(); ++i) {
      if (gold[i].is_wrong && !is_paired[i]) add(&gold[i], nearest(gold[i], predicted));
    }
  }

  Range tokens_of(const Mark& mark) const {
    return {units_.first() + mark.begin, units_.first() + mark.end};
  }

  bool is_unknown(Range tokens) const {
    if (column_.kind() != Kind::labels) return false;
    const std::string_view unknown =
        is_text_column(score_.target.gold.column) ? "_" : labels::unknown_label;
    for (const auto token : Indices(tokens.begin, tokens.end)) {
      if (column_.text(token) == unknown) return true;
    }
    return false;
  }

  // That of the least likely token, which bounds the probability of them all.
  std::optional<float> score_of_tokens(Range tokens) const {
    if (!score_.token_scores) return std::nullopt;
    float lowest = 1;
    for (const auto token : Indices(tokens.begin, tokens.end))
      lowest = std::min(lowest, score_.token_scores->get().value(token));
    return lowest;
  }

  static ErrorKind kind_of(const Mark* gold, const Mark* predicted) {
    if (gold == nullptr) return ErrorKind::spurious;
    if (predicted == nullptr) return ErrorKind::missed;
    const bool is_aligned = gold->begin == predicted->begin && gold->end == predicted->end;
    return is_aligned ? ErrorKind::wrong_type : ErrorKind::wrong_boundary;
  }

  // One of the two may be null.
  void add(const Mark* gold, const Mark* predicted) {
    const Range a = tokens_of(gold != nullptr ? *gold : *predicted);
    const Range b = predicted != nullptr ? tokens_of(*predicted) : a;
    const Range both{std::min(a.begin, b.begin), std::max(a.end, b.end)};
    if (is_unknown(both)) return;

    const std::uint32_t first = both.begin - std::min(both.begin - units_.first(), context_tokens);
    const std::uint32_t past = std::min(both.end + context_tokens, units_.past());
    LabelError error{kind_of(gold, predicted), score_.target.layer,
                     file_place_of(dataset_, both.begin)};
    error.text = dataset_.text_of(both);
    error.before = dataset_.text_of({first, both.end});
    error.before.resize(error.before.size() - error.text.size());
    error.after = dataset_.text_of({both.begin, past}).substr(error.text.size());
    if (first > units_.first()) error.before.insert(0, "… ");
    if (past < units_.past()) error.after += " …";

    error.gold = error.predicted = "O";
    if (gold != nullptr)
      std::tie(error.gold, error.gold_text) = std::pair(gold->label, dataset_.text_of(a));
    if (predicted != nullptr) {
      std::tie(error.predicted, error.predicted_text, error.score) =
          std::tuple(predicted->label, dataset_.text_of(b), predicted->score);
    }
    std::tie(error.gold_tokens, error.predicted_tokens) = std::pair(a, b);
    if (!error.score) error.score = score_of_tokens(b);
    errors_.push_back(std::move(error));
  }

  const Score& score_;
  const Dataset& dataset_;
  Layer column_;
  MarkReader gold_;
  MarkReader predicted_;
  bool as_spans_;
  Indices units_{0, 0};  // of the sentence in hand
  std::vector<LabelError> errors_;
};

}  // namespace

FilePlace file_place_of(const Dataset& dataset, std::uint32_t token) {
  const auto [part, own] = dataset.origin_of(token);
  return {part->source, part->line_of(own)};
}

bool compares_spans(const Score& score) {
  return !is_text_column(score.target.gold.column) &&
         (MarkReader(score.gold->get()).has_spans() ||
          MarkReader(score.predicted->get()).has_spans());
}

std::vector<LabelError> find_errors(const Score& score) {
  std::vector<LabelError> errors = ErrorFinder(score).find();
  std::ranges::stable_sort(errors, {}, [](const LabelError& error) {
    return std::pair(error.kind, -error.score.value_or(0));
  });
  return errors;
}

}  // namespace tagline::core

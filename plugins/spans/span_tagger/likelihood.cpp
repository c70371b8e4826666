#include "likelihood.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::span_tagger {
namespace {

// Tokens' scores choose the candidates, so one step in this many has them explain the gold alone.
constexpr std::uint64_t steps_per_pruning_step = 5;
// In margins. New text has more unseen spans than training does, and those tend to be missed.
constexpr float cost_of_missed = 1.4F;
constexpr float cost_of_false = 0.6F;
constexpr float min_slope = 1e-3F;
// Added to a score, it makes a span certain.
constexpr float certain = 1000;

}  // namespace

double TreeLikelihood::evaluate(Indices units, const learn::Scores& scores,
                                learn::Gradient& gradient) {
  const std::span<const Span> gold = gold_.of(units);
  candidates_.find(scores.emissions, gold);
  const std::vector<Span>& spans = candidates_.spans;
  const bool is_whole = random_.next() % steps_per_pruning_step != 0;
  if (is_whole) {
    whole_.extractor.start(units, candidates_.ranges);
    of_ranges_.reset(candidates_.ranges.size(), columns_.block_size());
    whole_.weights.add_scores(whole_.extractor.all_keys(), random_, of_ranges_);
    candidates_.add_scores(of_ranges_);
  }

  // The gold's trees have all its spans, and no other but where the labels are unknown.
  wrong_ = right_ = candidates_.scores;
  auto next = gold.begin();
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (next != gold.end() && *next == spans[i]) {
      ++next;
      right_[i] += certain;
      wrong_[i] -= margin_ * cost_of_missed;
    } else if (gold_.is_known({units.first() + spans[i].begin, units.first() + spans[i].end})) {
      right_[i] = learn::forbidden;
      wrong_[i] += margin_ * cost_of_false;
    }
  }
  const learn::Matrix* nesting = is_whole ? scores.transitions : nullptr;
  slopes_.assign(spans.size(), 0);
  double loss = tree_.solve(Tree::Mode::sum, spans, wrong_, nesting, columns_);
  add_features(1, is_whole, gradient);
  const auto mode = gold_.is_known(units) ? Tree::Mode::max : Tree::Mode::sum;
  loss -= tree_.solve(mode, spans, right_, nesting, columns_) -
          (certain + margin_ * cost_of_missed) * static_cast<double>(gold.size());
  add_features(-1, is_whole, gradient);

  of_ranges_.reset(candidates_.ranges.size(), columns_.block_size());
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (std::abs(slopes_[i]) < min_slope) continue;
    pass_to_tokens(spans[i], slopes_[i], gradient.emissions);
    for (const auto column : {spans[i].type, columns_.types})
      of_ranges_[candidates_.range_of[i]][column] += slopes_[i];
  }
  if (is_whole) whole_.weights.step(of_ranges_, steps_ / step_count_);
  ++steps_;
  return loss;
}

void TreeLikelihood::add_features(float factor, bool has_nesting, learn::Gradient& gradient) {
  for (const auto& [parent, child, probability] : tree_.edges()) {
    const float slope = factor * static_cast<float>(probability);
    slopes_[child] += slope;
    if (!has_nesting || probability < min_slope) continue;
    const Span span = candidates_.spans[child];
    const auto [row, block] = Nesting(parent, span, columns_);
    const std::span<float> slopes = gradient.transition(row);
    slopes[columns_.of(block, span.type)] += slope;
    slopes[columns_.shared(block)] += slope;
  }
}

void TreeLikelihood::pass_to_tokens(Span span, float slope, learn::Matrix& emissions) const {
  const auto add = [&](std::uint32_t token, Role role) {
    emissions[token][columns_.of(role, span.type)] += value_of(role) * slope;
    emissions[token][columns_.shared(role)] += value_of(role) * slope;
  };
  add(span.begin, first);
  add(span.end - 1, last);
  for (const auto token : Indices(span.begin, span.end)) add(token, within);
  if (span.end - span.begin == 1) add(span.begin, alone);
}

}  // namespace tagline::span_tagger

#include "local_classifier.hpp"

#include <algorithm>
#include <utility>

namespace tagline::maxent {

Contexts::Contexts(Window window, std::uint32_t label_count)
    : window_(window), edge_(edge_label(label_count)), rows_of_pairs_((edge_ + 1) * (edge_ + 1)) {}

Contexts::Contexts(Window window, std::uint32_t label_count, BlobReader& blob)
    : Contexts(window, label_count) {
  for (const Context pair : blob.array<Context>()) {
    BlobReader::require(pair.previous <= edge_ && pair.other <= edge_);
    add(pair);
  }
}

void Contexts::add(Context pair) {
  if (rows_of_pairs_[number_of(pair)] != 0) return;
  rows_of_pairs_[number_of(pair)] = static_cast<std::uint32_t>(row_count());
  pairs_.push_back(pair);
}

void Contexts::add(std::span<const Label> path) {
  if (window_ == Window::previous) return;
  for (std::size_t t = 0; t < path.size(); ++t) add(at(path, t));
}

Context Contexts::at(std::span<const Label> path, std::size_t t) const {
  Context context{t > 0 ? path[t - 1] : edge_, edge_};
  if (window_ == Window::two_previous && t > 1) context.other = path[t - 2];
  if (window_ == Window::both_sides && t + 1 < path.size()) context.other = path[t + 1];
  return context;
}

Contexts::Rows Contexts::rows_of(Context context) const {
  if (window_ == Window::previous) return {{context.previous}, 1};
  const std::uint32_t pair = rows_of_pairs_[number_of(context)];
  return {{context.previous, edge_ + 1 + context.other, pair}, pair != 0 ? 3U : 2U};
}

std::string Contexts::row_name(std::size_t row, const LabelSet& labels) const {
  const auto name = [&](std::size_t label, const char* beyond) {
    return label == edge_ ? beyond : labels.name(static_cast<Label>(label));
  };
  const bool looks_ahead = window_ == Window::both_sides;
  if (row <= edge_) return row == edge_ ? "at the start" : "after " + name(row, "");
  if (row < unaided_row()) {
    return looks_ahead ? "before " + name(row - edge_ - 1, "the end")
                       : "two after " + name(row - edge_ - 1, "the start");
  }
  if (row == unaided_row()) return "";
  const auto [previous, other] = pairs_[row - unaided_row() - 1];
  return looks_ahead ? "between " + name(previous, "the start") + " and " + name(other, "the end")
                     : "after " + name(other, "the start") + " and " + name(previous, "the start");
}

LocalClassifier::LocalClassifier(const Contexts& contexts, Matrix legal)
    : contexts_(contexts),
      legal_after_(std::move(legal)),
      legal_before_(contexts.edge() + 1, contexts.edge()),
      has_rules_(!std::ranges::all_of(legal_after_.cells(), is_possible)) {
  const Label edge = contexts.edge();
  for (Label y = 0; y < edge; ++y) {
    for (Label next = 0; next < edge; ++next) legal_before_[next][y] = legal_after_[y][next];
    legal_before_[edge][y] = legal_after_[end_row(edge)][y];
  }
}

void LocalClassifier::score(const Scores& scores, std::size_t t, Context context,
                            std::span<float> out) const {
  std::ranges::copy(scores.emissions[t], out.begin());
  for (const auto row : contexts_.rows_of(context)) add(out, (*scores.transitions)[row]);
  if (!scores.pairs.empty()) add(out, scores.pairs[t * pair_rows(out.size()) + context.previous]);
  if (!has_rules_) return;
  add(out, legal_after_[context.previous]);
  if (contexts_.window() == Window::both_sides) {
    add(out, legal_before_[context.other]);
  } else if (t + 1 == scores.emissions.rows()) {
    add(out, legal_before_[contexts_.edge()]);
  }
}

void LocalClassifier::score_unaided(const Scores& scores, std::size_t t,
                                    std::span<float> out) const {
  std::ranges::copy(scores.emissions[t], out.begin());
  add(out, (*scores.transitions)[contexts_.unaided_row()]);
}

// loss = log Z - score[right], and its derivative by score[y] is P(y) - [y is right].
float LocalLikelihood::differentiate(Label right) {
  const std::span<float> row = row_[0];
  const float score = row[right];
  const float log_partition = softmax(row);
  if (factors_.expected != 1) add(row, row, factors_.expected - 1);
  row[right] += factors_.observed;
  return log_partition - score;
}

double LocalLikelihood::evaluate(Indices units, const Scores& scores, Gradient& gradient) {
  const Contexts& contexts = classifier_.contexts();
  const std::span<const Label> path = gold_.subspan(units.first(), units.size());
  const std::span<float> row = row_[0];
  double loss = 0;
  for (std::size_t t = 0; t < path.size(); ++t) {
    const Context context = contexts.at(path, t);
    classifier_.score(scores, t, context, row);
    loss += differentiate(path[t]);
    add(gradient.emissions[t], row);
    for (const auto own : contexts.rows_of(context)) add(gradient.transition(own), row);
    if (!scores.pairs.empty())
      add(gradient.pairs[t * pair_rows(row.size()) + context.previous], row);

    if (contexts.window() != Window::both_sides) continue;
    classifier_.score_unaided(scores, t, row);
    loss += differentiate(path[t]);
    add(gradient.emissions[t], row);
    add(gradient.transition(contexts.unaided_row()), row);
  }
  return loss;
}

}  // namespace tagline::maxent

#include <algorithm>

#include "local_classifier.hpp"

namespace tagline::maxent {

WindowScores::WindowScores(const LocalClassifier& classifier, Penalty penalty)
    : classifier_(classifier),
      penalty_(penalty),
      unaided_(0, classifier.contexts().edge()),
      powers_(1, unaided_.columns()),
      answers_(0, unaided_.columns()),
      answer_of_((unaided_.columns() + 1) * (unaided_.columns() + 1)) {}

void WindowScores::normalise(std::span<float> row) {
  std::ranges::copy(row, powers_.data());
  if (penalty_.label != no_label) powers_[0][penalty_.label] -= penalty_.amount;
  const float log_partition = softmax(powers_[0]);
  for (float& score : row) score -= log_partition;
}

void WindowScores::set(const Scores& scores) {
  scores_ = &scores;
  position_ = scores.emissions.rows();  // none, so that no answer is kept
  if (classifier_.contexts().window() != Window::both_sides) return;
  unaided_.resize(scores.emissions.rows());
  for (std::size_t t = 0; t < unaided_.rows(); ++t) {
    classifier_.score_unaided(scores, t, unaided_[t]);
    normalise(unaided_[t]);
  }
}

std::span<const float> WindowScores::given(std::size_t t, Context context) {
  if (t != position_) {
    for (const std::size_t number : answered_) answer_of_[number] = 0;
    answered_.clear();
    position_ = t;
  }
  const std::size_t number = classifier_.contexts().number_of(context);
  std::uint32_t& answer = answer_of_[number];
  if (answer == 0) {
    answered_.push_back(number);
    answer = static_cast<std::uint32_t>(answered_.size());
    if (answers_.rows() < answer) answers_.resize(answer);
    classifier_.score(*scores_, t, context, answers_[answer - 1]);
    normalise(answers_[answer - 1]);
  }
  return answers_[answer - 1];
}

void WindowScores::score(std::size_t t, Label before, Label previous, std::span<const Label> next,
                         std::span<float> out) {
  const Contexts& contexts = classifier_.contexts();
  const bool is_past_end = t == scores_->emissions.rows();
  if (contexts.window() != Window::both_sides) {
    if (is_past_end) return std::fill(out.begin(), out.end(), 0.0F);
    const bool sees_two = contexts.window() == Window::two_previous;
    const auto logs = given(t, {previous, sees_two ? before : contexts.edge()});
    for (std::size_t i = 0; i < next.size(); ++i) out[i] = logs[next[i]];
    return;
  }
  // The label at t - 1 can be scored only now that the next is known. Under a scheme's rules the
  // neighbours often leave it no choice: B-PER L-PER would get probability 1 on any two words. So
  // there each label must convince the unaided classifier as well.
  const bool adds_unaided = classifier_.has_rules() && !is_past_end;
  for (std::size_t i = 0; i < next.size(); ++i) {
    out[i] = (t > 0 ? given(t - 1, {before, next[i]})[previous] : 0) +
             (adds_unaided ? unaided_[t][next[i]] : 0);
  }
}

}  // namespace tagline::maxent

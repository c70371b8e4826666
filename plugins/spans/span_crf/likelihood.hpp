#pragma once

#include <map>
#include <tagline/learn/optimise/trainers.hpp>
#include <vector>

#include "candidates.hpp"

namespace tagline::span_crf {

// One training sequence.
struct Case {
  std::vector<Hit> hits;
  std::vector<std::uint32_t> right;  // the candidates that count as right: at least one
};
using Cases = std::map<std::uint32_t, Case>;  // by their first unit

// loss = log of the sum of exp(score) over all candidates - the same over the right ones.
// With a `margin`, every wrong candidate's score is first raised by that much.
class SpanLikelihood final : public learn::Loss {
 public:
  SpanLikelihood(const Cases& cases, std::uint32_t longest, double margin)
      : cases_(cases), candidates_(longest), margin_(margin) {}

  double evaluate(Indices units, const learn::Scores& scores, learn::Gradient& gradient) override {
    const double loss = evaluate(cases_.at(units.first()), scores, gradient.emissions);
    for (const Hit hit : cases_.at(units.first()).hits) {
      gradient.transition(hit.row)[0] += static_cast<float>(shares_[hit.candidate]);
    }
    return loss;
  }

  // Adds the derivative by the emissions to `slopes`.
  double evaluate(const Case& sequence, const learn::Scores& scores, learn::Matrix& slopes) {
    candidates_.list(static_cast<std::uint32_t>(slopes.rows()));
    shares_ = candidates_.score(scores, sequence.hits);
    given_right_.clear();
    for (const auto right : sequence.right) {
      shares_[right] -= margin_;
      given_right_.push_back(shares_[right]);
    }
    const double loss = normalise(shares_) - normalise(given_right_);
    for (std::size_t i = 0; i < given_right_.size(); ++i) {
      shares_[sequence.right[i]] -= given_right_[i];
    }
    candidates_.add_slopes(shares_, slopes);
    return loss;
  }
  // The derivative of that loss by each candidate's score.
  std::span<const double> shares() const { return shares_; }

 private:
  const Cases& cases_;
  Candidates candidates_;
  double margin_;
  std::span<double> shares_;
  std::vector<double> given_right_;
};

}  // namespace tagline::span_crf

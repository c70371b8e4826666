// The loss of a first-order chain, and all that a plugin needs to write its own.
#pragma once

#include <span>
#include <tagline/learn/optimise/trainers.hpp>
#include <tagline/learn/tagger/tagger.hpp>
#include <vector>

namespace tagline::learn {

// Adds factor * the derivative of a path's score: 1 for each emission and transition on it.
void add_path(std::span<const Label> path, float factor, Gradient& gradient);

// The negative log likelihood of a conditional random field. With a `margin`, every wrong label's
// score is first raised by that much (softmax-margin), so the right path must win by a distance.
class ChainLikelihood final : public Loss {
 public:
  ChainLikelihood(const Gold& gold, Matrix legal, float margin = 0)
      : gold_(gold), lattice_(std::move(legal)), margin_(margin) {}

  double evaluate(Indices units, const Scores& scores, Gradient& gradient) override;

 private:
  double evaluate_partial(Indices units, const Scores& scores, Gradient& gradient);
  void add_expectations(float factor, Gradient& gradient);

  const Gold& gold_;
  Lattice lattice_;
  float margin_;
  Matrix allowed_;
  Matrix margins_;
};

}  // namespace tagline::learn

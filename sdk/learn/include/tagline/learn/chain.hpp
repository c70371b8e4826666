// The parts that every first-order chain shares.
#pragma once

#include <span>
#include <tagline/learn/tagger.hpp>
#include <tagline/learn/trainers.hpp>
#include <vector>

namespace tagline::learn {

// Exact inference, given each sequence's scores.
class ChainDecoder : public Decoder {
 public:
  explicit ChainDecoder(const LabelSet& labels) : lattice_(labels.legal()) {}

  bool decode(Indices units, const Matrix* adjustments, std::vector<Label>& path) final {
    lattice_.set(score(units), adjustments);
    return lattice_.viterbi(path);
  }
  void best_paths(std::size_t count, std::vector<RankedPath>& paths) final {
    lattice_.best_paths(count, paths);
  }
  const Matrix& marginals() final { return lattice_.marginals(); }
  double probability(std::size_t first, std::span<const Label> labels) final {
    return lattice_.probability(first, labels);
  }

 protected:
  virtual const Scores& score(Indices units) = 0;

 private:
  Lattice lattice_;
};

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
  Matrix handicaps_;
};

}  // namespace tagline::learn

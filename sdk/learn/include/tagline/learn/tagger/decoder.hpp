#pragma once

#include <span>
#include <tagline/learn/lattice/label_set.hpp>
#include <tagline/stage.hpp>
#include <vector>

namespace tagline::learn {

inline constexpr const char* no_finite_score =
    "no labels have a finite score; an attribute's value is too large, or the model is damaged";

// A backend's inference. Each thread keeps its own, from batch to batch.
class Decoder : public tagline::detail::Interface {
 public:
  virtual void start(const Batch& batch) = 0;
  // What the adjustments will take from the score of O, for a backend that must allow for it.
  virtual void set_recall_bias(float /*bias*/) {}
  // Finds the best legal path of a sequence that is not empty; or, if every path is forbidden,
  // returns false. `adjustments`, if any, has a row for each unit to add to its labels' scores; it
  // holds `forbidden` where a constraint rules a label out.
  virtual bool decode(Indices units, const Matrix* adjustments, std::vector<Label>& path) = 0;

  // These three are about the sequence last decoded, and are as in Lattice.
  virtual void best_paths(std::size_t count, std::vector<RankedPath>& paths) = 0;
  virtual const Matrix& marginals() = 0;
  virtual double probability(std::size_t first, std::span<const Label> labels) = 0;
};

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

}  // namespace tagline::learn

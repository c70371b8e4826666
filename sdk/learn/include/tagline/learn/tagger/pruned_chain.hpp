// Training and labelling with a PrunedLattice.
#pragma once

#include <tagline/learn/lattice/pruned_lattice.hpp>
#include <tagline/learn/optimise/trainers.hpp>
#include <tagline/learn/tagger/decoder.hpp>

namespace tagline::learn {

// As ChainLikelihood, over the candidates, to which the right labels are added. The scores and the
// gradient are by part.
class PrunedLikelihood final : public Loss {
 public:
  // A rival must lose by the `margin`, and by more for each right part that it lacks.
  PrunedLikelihood(const Gold& gold, const LabelSet& labels, const LabelParts& parts,
                   Pruning pruning, float margin);

  double evaluate(Indices units, const Scores& scores, Gradient& gradient) override;

 private:
  double evaluate_complete(std::span<const Label> path, Gradient& gradient);
  double evaluate_partial(Indices units, Gradient& gradient);
  void pass_back(float factor, Gradient& gradient);

  const Gold& gold_;
  const LabelParts& parts_;
  PrunedLattice lattice_;
  Pruning pruning_;
  float margin_;
  std::vector<float> part_margins_;
  Scores lowered_;  // by those
  std::uint64_t steps_ = 0;
  bool has_transitions_ = true;  // in this step
  std::vector<Label> gold_slots_;
  Matrix allowed_;
  Scores slopes_;  // by slot
};

// Probabilities are shares of the paths through the candidates.
class PrunedDecoder : public Decoder {
 public:
  PrunedDecoder(const LabelSet& labels, const LabelParts& parts, Pruning pruning)
      : lattice_(labels, parts), pruning_(pruning), marginals_(0, labels.size()) {}

  bool decode(Indices units, const Matrix* adjustments, std::vector<Label>& path) final;
  // Takes more candidates if they make too few paths.
  void best_paths(std::size_t count, std::vector<RankedPath>& paths) final;
  const Matrix& marginals() final;
  double probability(std::size_t first, std::span<const Label> labels) final;

 protected:
  // By part.
  virtual const Scores& score(Indices units) = 0;

 private:
  bool search(Pruning pruning);
  void slots_to_labels(std::span<Label> path) const;

  PrunedLattice lattice_;
  Pruning pruning_;
  Lattice* chain_ = nullptr;  // over the slots
  Matrix marginals_;
  bool has_marginals_ = false;
  std::vector<Label> slots_;
};

}  // namespace tagline::learn

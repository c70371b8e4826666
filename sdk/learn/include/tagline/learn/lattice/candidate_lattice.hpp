// A SlotLattice whose weights are sparse rows with a column for each label.
#pragma once

#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/lattice/slot_lattice.hpp>
#include <tagline/learn/weights/weight_table.hpp>

namespace tagline::learn {

class CandidateLattice : public SlotLattice {
 public:
  explicit CandidateLattice(std::size_t label_count) : by_label_(1, label_count) {}

  // Rows of weights. Each position has a list for its emissions, and then one for the transitions
  // from each candidate before it.
  RowLists features;

  // Makes the features for the candidates, and returns their keys: the caller sets their rows.
  std::span<const std::uint64_t> extract(const Extractor& extractor, Indices units);

  // The scores of the slots, from a WeightTable or SparseRows. Only the candidates' cells are
  // cleared and read, so the cost does not grow with the number of labels.
  template <class Weights>
  Scores& score(const Weights& weights) {
    Scores& scores = reset_scores();
    float* sums = by_label_.data();
    for_each_list(scores, [&](Indices items, std::span<const Label> labels, std::span<float> row) {
      for (const Label label : labels) sums[label] = 0;
      for (const auto i : items) {
        if (features.rows[i] != WeightTable::no_row)
          weights.add(features.rows[i], features.value(i), sums);
      }
      for (std::size_t slot = 0; slot < labels.size(); ++slot) row[slot] = sums[labels[slot]];
    });
    return scores;
  }

  // Calls visit(items, labels, row) for each list of `features`, with the candidates that it scores
  // and its row of `scores`.
  template <class Visit>
  void for_each_list(Scores& scores, const Visit& visit) const {
    const std::size_t* start = features.starts.data();
    for (std::size_t t = 0; t < candidates.size(); ++t) {
      for (std::size_t i = 0; i <= slots_before(t); ++i, ++start) {
        visit(Indices(static_cast<std::uint32_t>(start[0]), static_cast<std::uint32_t>(start[1])),
              candidates[t], i == 0 ? scores.emissions[t] : scores.pairs[pair_row(t, i - 1)]);
      }
    }
  }

 private:
  std::vector<std::uint64_t> keys_;
  Matrix by_label_;
};

}  // namespace tagline::learn

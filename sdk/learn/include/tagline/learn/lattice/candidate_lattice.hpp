// A first-order chain in which each position chooses among a few candidates of many labels. It is
// an ordinary Lattice over slots: slot s at a position stands for that position's s-th candidate.
#pragma once

#include <map>
#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/lattice/lattice.hpp>
#include <tagline/learn/weights/weight_table.hpp>

namespace tagline::learn {

// Holds working memory, so keep one for each thread.
class CandidateLattice {
 public:
  explicit CandidateLattice(std::size_t label_count) : by_label_(1, label_count) {}

  // The sequence: it is not empty, and has at least one candidate at each position.
  std::vector<std::span<const Label>> candidates;
  // Rows of weights. Each position has a list for its emissions, and then one for the transitions
  // from each candidate before it.
  RowLists features;

  // Makes the features for the candidates, and returns their keys: the caller sets their rows.
  std::span<const std::uint64_t> extract(const Extractor& extractor, Indices units);

  // The scores of the slots, from a WeightTable or SparseRows. Only the candidates' cells are
  // cleared and read, so the cost does not grow with the number of labels.
  template <class Weights>
  Scores& score(const Weights& weights) {
    reset_scores();
    float* sums = by_label_.data();
    for_each_list(scores_, [&](Indices items, std::span<const Label> labels, std::span<float> row) {
      for (const Label label : labels) sums[label] = 0;
      for (const auto i : items) {
        if (features.rows[i] != WeightTable::no_row)
          weights.add(features.rows[i], features.value(i), sums);
      }
      for (std::size_t slot = 0; slot < labels.size(); ++slot) row[slot] = sums[labels[slot]];
    });
    return scores_;
  }
  // Over the slots, with those scores.
  Lattice& lattice();

  // Returns -log P(gold) under those scores, and gives its derivatives by them. `gold` is in slots.
  double loss(std::span<const Label> gold, Scores& gradient);

  // Calls visit(items, labels, row) for each list of `features`, with the candidates that it scores
  // and its row of `scores`.
  template <class Visit>
  void for_each_list(Scores& scores, const Visit& visit) const {
    const std::size_t* start = features.starts.data();
    for (std::size_t t = 0; t < candidates.size(); ++t) {
      const std::size_t first_pair = t * pair_rows(scores.pairs.columns());
      for (std::size_t i = 0; i <= slots_before(t); ++i, ++start) {
        visit(Indices(static_cast<std::uint32_t>(start[0]), static_cast<std::uint32_t>(start[1])),
              candidates[t], i == 0 ? scores.emissions[t] : scores.pairs[first_pair + i - 1]);
      }
    }
  }

 private:
  struct Shape {
    explicit Shape(std::size_t slots) : zeros(chain_rows(slots), slots), lattice(zeros) {}
    Matrix zeros;
    Lattice lattice;
  };

  std::size_t slots_before(std::size_t t) const { return t > 0 ? candidates[t - 1].size() : 0; }
  void reset_scores();

  std::vector<std::uint64_t> keys_;
  Matrix by_label_;
  std::map<std::size_t, Shape> shapes_;  // by the number of slots
  Scores scores_;
  Matrix unused_;
};

}  // namespace tagline::learn

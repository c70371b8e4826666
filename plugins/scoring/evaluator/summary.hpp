// From sums of counts to metrics.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tagline/abilities.hpp>
#include <vector>

#include "counts.hpp"

namespace tagline::evaluator {

inline double fraction(double part, double whole) { return whole > 0 ? part / whole : 0; }

struct Scores {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
};

// Of spans, or of the tokens that have one plain label.
struct Tally {
  double gold = 0;
  double predicted = 0;
  double correct = 0;

  Scores scores() const {
    return {fraction(correct, predicted), fraction(correct, gold),
            fraction(2 * correct, gold + predicted)};
  }
};

struct Confusion {
  std::string_view gold;
  std::string_view predicted;
  double count = 0;
};

struct Summary {
  // When `brief`, it holds only what the headline fractions need.
  Summary(Dictionary names, std::span<const double> sums, bool brief);

  bool has(Total total) const { return totals[total].has_value(); }
  double operator[](Total total) const { return totals[total].value_or(0); }
  bool has_spans() const { return has(stray_labels); }

  double accuracy() const;
  double known_accuracy() const;
  double unknown_accuracy() const;
  double sequence_accuracy() const {
    return fraction((*this)[correct_sequences], (*this)[sequences]);
  }
  Tally micro() const;
  // The mean over the types that either side has.
  Scores macro() const;

  std::array<std::optional<double>, total_names.size()> totals;
  std::map<std::string_view, Tally> types;
  std::vector<Confusion> confusions;  // the commonest first
};

}  // namespace tagline::evaluator

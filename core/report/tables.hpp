// An experiment's results as tables.
#pragma once

#include <string>
#include <vector>

#include "core/experiment/runner.hpp"
#include "core/report/table.hpp"

namespace tagline::core::report {

// The variants that score one layer of one corpus.
struct Comparison {
  struct Entry {
    const experiment::ArmResult* arm;
    const experiment::LayerSummary* layer;
  };

  std::string corpus;
  std::string layer;
  Names metrics;  // of those that the design asks for
  std::vector<Entry> entries;
};

std::vector<Comparison> comparisons_of(const experiment::Results& results);

// Null if there is none of that name.
const experiment::Estimate* find_estimate(const experiment::LayerSummary& layer,
                                          const std::string& metric);

// An entry at each share of the learning curve, the whole last; with the share.
std::vector<std::pair<double, const experiment::LayerSummary*>> learning_curve(
    const experiment::Results& results, const Comparison::Entry& entry);

// Nothing in these three depends on time or threads.
Table results_table(const experiment::Results& results, int decimals);
Table curves_table(const experiment::Results& results, int decimals);
Table grid_table(const experiment::Results& results, int decimals);

Table timings_table(const experiment::Results& results);

}  // namespace tagline::core::report

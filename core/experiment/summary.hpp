#pragma once

#include <vector>

#include "core/experiment/cell.hpp"

namespace tagline::core::experiment {

// An arm's outcomes at one share of the data: for each seed in turn, each fold.
struct Outcomes {
  const Setting* setting = nullptr;  // any of them, for its evaluators
  std::vector<Outcome> cells;
};

// Pools the folds of each seed and resamples. If `baseline` has no cells, nothing is tested.
Summary summarise(const Outcomes& outcomes, const Outcomes& baseline, const Fixture& fixture);

}  // namespace tagline::core::experiment

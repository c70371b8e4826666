// A closer look at one scored layer than its evaluator's counts give.
#pragma once

#include <vector>

#include "core/eval/evaluation.hpp"
#include "core/experiment/records.hpp"

namespace tagline::core::experiment {

// Fills in the outcome's mistakes and, for a layer of spans, its groups. `train` may be null.
void break_down(const Score& score, const Dataset* train, LayerOutcome& outcome,
                const Context& context);

// A few, evenly spaced, so that a report stays small.
std::vector<Mistake> sample_of(std::vector<Mistake> mistakes);

}  // namespace tagline::core::experiment

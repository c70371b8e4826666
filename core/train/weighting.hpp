#pragma once

#include <optional>

#include "core/data/dataset.hpp"

namespace tagline::core {

struct Repeated {
  Dataset dataset;
  double copies;  // of a sentence of weight 1
};

// The training set with each sentence repeated in proportion to its weight, which every learner
// understands; nothing if all weights are 1.
std::optional<Repeated> repeat_by_weight(const Dataset& train);

}  // namespace tagline::core

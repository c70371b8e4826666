#pragma once

#include <optional>

#include "core/data/dataset.hpp"

namespace tagline::core {

// The training set with each sentence repeated in proportion to its weight, which every learner
// understands; nothing if all weights are 1.
std::optional<Dataset> repeat_by_weight(const Dataset& train, const Context& context);

}  // namespace tagline::core

// A model holds hashes. Its training data, if it is at hand, shows what they are hashes of.
#pragma once

#include <string>
#include <vector>

#include "core/model/model.hpp"

namespace tagline::core {

struct Inspection {
  const PipelineStage* stage;
  Diagnostics diagnostics;
};

// Puts names in the place of hashes. Returns why some are left, or nothing if none is.
Names name_features(const Model& model, std::vector<Inspection>& inspections,
                    const Context& context);

}  // namespace tagline::core

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/model.hpp"

namespace tagline::core {

// Trains a pipeline file and saves the model; returns its size. An `output` that cannot be written,
// or that is one of the inputs, is refused before training starts.
std::uint64_t train_to_file(const std::string& pipeline_file,
                            const std::vector<Override>& overrides, const std::string& output,
                            const Plugins& plugins, const Context& context);

}  // namespace tagline::core

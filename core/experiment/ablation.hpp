#pragma once

#include "core/base/context.hpp"
#include "core/config/node.hpp"
#include "core/host/plugins.hpp"

namespace tagline::core::experiment {

// Applies a variant's `without` to a pipeline file. It lists stages, layers and templates; or maps
// stages to the layers and templates that only they should lose.
void leave_out(const Node& without, Node& pipeline, const Plugins& plugins, const Context& context);

}  // namespace tagline::core::experiment

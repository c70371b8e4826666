// The meaning of `stages.*.KEY`.
#pragma once

#include <vector>

#include "core/config/overrides.hpp"
#include "core/host/plugins.hpp"

namespace tagline::core {

// A change to `stages.*.KEY` as one for each tagger of the pipeline; any other as it is.
std::vector<Override> spread_over_taggers(const Override& change, const Node& pipeline,
                                          const Plugins& plugins);

}  // namespace tagline::core

#pragma once

#include <string>

#include "core/experiment/records.hpp"

namespace tagline::core::report {

// One variant's layer as HTML: its scores by type and on seen and unseen spans, its confusion
// matrix, and at most `max_mistakes` of the sentences that it gets wrong.
std::string describe_layer(const experiment::LayerSummary& layer, const std::string& language,
                           std::size_t max_mistakes);

}  // namespace tagline::core::report

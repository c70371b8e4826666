#pragma once

#include "core/data/dataset.hpp"
#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

// A frozen stage cannot be jackknifed. Warns where one has learnt sentences that a stage which
// depends on it will learn from, or be scored on.
void warn_of_seen_sentences(const Pipeline& pipeline, const Corpora& corpora,
                            const Context& context);

}  // namespace tagline::core

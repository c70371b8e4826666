// Likely mistakes in the training labels. A model repeats the labels that it has learnt, so each
// sentence is judged by a pipeline that was trained on the other folds.
#pragma once

#include "core/review/phrases.hpp"

namespace tagline::core {

struct LabelCheck {
  std::vector<LabelError> suspects;  // by `score`, which here says how suspect each is
  std::vector<Inconsistency> inconsistencies;
};

// `corpora` are the pipeline's own, which need not be trained.
LabelCheck check_labels(const Pipeline& pipeline, const Corpora& corpora, const Plugins& plugins,
                        const Context& context);

}  // namespace tagline::core

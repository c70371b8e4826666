#pragma once

#include "core/data/dataset.hpp"
#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

// Checks all that training will need, then reads every split, so that a fault in any file shows
// before time is spent on training. It trains the tokenizer, and warns of faults in the labels, and
// of leaked sentences.
Corpora load_corpora(const Pipeline& pipeline, const Context& context);

// Fails if a file that a stage will read, such as a word list, is missing. Returns their paths.
Names check_stage_files(const Pipeline& pipeline);

// Whether any stage needs a corpus to learn from.
bool needs_corpora(const Pipeline& pipeline);

// The data that a stage is trained on: none, that of `learn`, or those of `fit` with a train split.
Names training_data(const PipelineStage& stage, const Corpora& corpora);

}  // namespace tagline::core

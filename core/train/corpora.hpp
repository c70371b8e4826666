#pragma once

#include <map>
#include <string>
#include <utility>

#include "core/data/dataset.hpp"
#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

// One entry of a pipeline's `data`, read.
struct Corpus {
  DataSpec spec;
  Names gold_columns;  // those that are learnt or compared
  std::map<Split, Dataset> splits;
};
using Corpora = std::map<std::string, Corpus>;

// Checks all that training will need, then reads every split, so that a fault in any file shows
// before time is spent on training. It warns of faults in the labels, and of leaked sentences.
Corpora load_corpora(const Pipeline& pipeline, const Context& context);

// Whether any stage needs a corpus to learn from.
bool needs_corpora(const Pipeline& pipeline);

// The data that a stage is trained on: none, that of `learn`, or those of `fit` with a train split.
Names training_data(const PipelineStage& stage, const Corpora& corpora);

// The pipeline's inputs that it takes to write some layers.
Names inputs_for(const Pipeline& pipeline, const Wants& wants);

}  // namespace tagline::core

// A cell is one pipeline trained once and scored: a setting under one seed, fold and share.
#pragma once

#include "core/eval/evaluation.hpp"
#include "core/experiment/cache.hpp"
#include "core/experiment/division.hpp"
#include "core/experiment/provenance.hpp"
#include "core/experiment/records.hpp"

namespace tagline::core::experiment {

// What all cells of an experiment work with.
struct Fixture {
  const Design& design;
  const Provenance& provenance;
  const Plugins& plugins;
  Cache& cache;
  const Context& context;
};

// The layers that the design asks of a pipeline, each with its evaluator.
std::vector<Score> reported_layers(const Pipeline& pipeline, const Fixture& fixture);

// An evaluator's headline numbers, then those of `all` that the design names.
std::vector<Diagnostics::Number> metrics_among(std::vector<Diagnostics::Number> brief,
                                               const std::vector<Diagnostics::Number>& all,
                                               const Names& asked);

// Reads and divides the setting's data as its cells will, and trains nothing.
Outline check_setting(const Setting& setting, const Division& division, const Fixture& fixture);

Outcome run_cell(const Setting& setting, const Division& division, const Fixture& fixture);

// Scores the last reported layer, by the first of the design's metrics that it has.
Verdict run_trial(const Setting& setting, const Division& division, const Fixture& fixture);

}  // namespace tagline::core::experiment

// An experiment file, expanded into the pipelines that it asks for. docs/reference/experiments.md
// has the format.
#pragma once

#include <string>
#include <vector>

#include "core/base/context.hpp"
#include "core/experiment/design.hpp"
#include "core/host/plugins.hpp"

namespace tagline::core::experiment {

// One point of a grid, or the only one if there is no grid.
struct Setting {
  std::string label;  // "stages.pos.passes=3"
  Node pipeline;      // resolved, with the files of catalogue corpora written out
  Names plugins;      // all that it needs, its evaluator included
};

// One variant on one corpus.
struct Arm {
  std::string variant;
  std::string corpus;
  bool drops_leaked = false;  // test sentences that are also in train
  std::vector<Setting> settings;

  // `failure`, saying that it is this arm's.
  Failure blame(const Failure& failure) const;
};

struct Experiment {
  Design design;
  std::vector<Arm> arms;
};

// Checks the file and the wiring of every pipeline; reads no data.
Experiment parse_experiment(const Node& file, const Plugins& plugins, const Context& context);

Setting make_setting(std::string label, const Node& pipeline, const Plugins& plugins,
                     const Context& context);

}  // namespace tagline::core::experiment

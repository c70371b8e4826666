#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/config/node.hpp"

namespace tagline::core::experiment {

// How every variant is run and scored: the keys that an experiment file and its lock share.
struct Design {
  std::string title;
  std::string baseline;
  std::vector<std::uint64_t> seeds;
  std::uint32_t folds = 0;    // 0: score on the test split
  std::vector<double> curve;  // rising shares of the training data, each below 1
  Names layers;               // empty: every result of the pipeline
  Names metrics;              // empty: the evaluator's headlines
  std::uint32_t resamples = 2000;
  Node file;  // for the places of later errors
};

// Refuses keys other than a design's and `other_keys`.
Design parse_design(const Node& file, Names other_keys);

// With nothing left implicit.
Node to_node(const Design& design);

}  // namespace tagline::core::experiment

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/experiment/cache.hpp"
#include "core/experiment/provenance.hpp"
#include "core/experiment/records.hpp"

namespace tagline::core::experiment {

// How one setting of a grid did on development data.
struct Trial {
  std::string setting;
  Verdict verdict;           // the mean over seeds and folds
  std::uint32_t chosen = 0;  // for how many of them
};

struct ArmResult {
  std::string variant;
  std::string corpus;
  std::string language;
  Summary summary;
  std::vector<Summary> curve;  // for each share of Design::curve
  std::vector<Trial> trials;   // empty without a grid
  bool is_cached = false;      // some of its cost was measured by an earlier run
};

struct Results {
  Design design;
  Node platform;
  std::vector<ArmResult> arms;
};

// Checks every setting's data; then chooses settings, trains, scores and resamples, each in
// parallel and only where the cache lacks the answer.
Results run(const Experiment& experiment, const Provenance& provenance, Cache& cache,
            const Plugins& plugins, const Context& context);

}  // namespace tagline::core::experiment

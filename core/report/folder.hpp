// Runs an experiment, and writes all its files.
#pragma once

#include <functional>

#include "core/config/overrides.hpp"
#include "core/experiment/runner.hpp"

namespace tagline::core::report {

inline constexpr int printed_decimals = 4;

struct ExperimentRequest {
  std::string path;  // of an experiment file or a lock; or its text, as for is_pipeline_text
  std::vector<Override> overrides;
  std::string folder;
  std::string cache;
};

// The setting of a grid with the best mean on development data, and the file of its pipeline.
struct Winner {
  const experiment::ArmResult* arm;
  const experiment::Trial* trial;
  std::string path;
};

// Calls `show` once the files are written. After that it fails if a lock's results were others.
void run_into_folder(
    const ExperimentRequest& request, const Plugins& plugins, const Context& context,
    const std::function<void(const experiment::Results&, const std::vector<Winner>&)>& show);

}  // namespace tagline::core::report

tagline_core_library(
  experiment
  SOURCES ablation.cpp breakdown.cpp cache.cpp cell.cpp design.cpp division.cpp experiment.cpp
          lock.cpp provenance.cpp records.cpp runner.cpp stage_cache.cpp statistics.cpp summary.cpp
  USES eval train
  LIBRARIES tagline::labels hwy::hwy nlohmann_json::nlohmann_json)
set_target_properties(tagline_experiment PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

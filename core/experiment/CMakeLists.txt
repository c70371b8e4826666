tagline_core_library(experiment USES eval train
                     LIBRARIES tagline::labels hwy::hwy nlohmann_json::nlohmann_json)
set_target_properties(tagline_experiment PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

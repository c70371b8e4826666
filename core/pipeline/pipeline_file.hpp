// From a recipe's name or a path to one tree of settings: `extends`, then the user's changes.
#pragma once

#include <string>
#include <vector>

#include "core/pipeline/pipeline_changes.hpp"

namespace tagline::core {

inline constexpr std::int64_t pipeline_version = 1;

std::string recipe_folder();
// The path of the file that `name` names, or else of the ready recipe of that name.
std::string find_pipeline(const Node& name);
bool is_recipe(const std::string& name);
// Whether it is a pipeline itself, as indented JSON, in place of a path. Its relative paths are
// from the current folder.
bool is_pipeline_text(const std::string& name);

struct PipelineFile {
  Node settings;
  Names paths;  // its own, then those that it extends
};

// `main_data`, unless it is null, replaces the data `main` before the overrides are applied.
PipelineFile read_pipeline(const std::string& path, const std::vector<Override>& overrides,
                           const Plugins& plugins, const Node& main_data = {});

}  // namespace tagline::core

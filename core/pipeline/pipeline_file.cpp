#include "core/pipeline/pipeline_file.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/installation.hpp"
#include "core/config/yaml.hpp"

namespace tagline::core {
namespace {

constexpr std::size_t max_extends = 64;

Names recipe_names() {
  Names names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(recipe_folder(), missing)) {
    if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

// A program wrote the text, so its lines would tell the user nothing.
void forget_lines(Node& node) {
  node.place.line = node.key_place.line = 0;
  for (Node& item : node.items) forget_lines(item);
}

Node read_unextended(const std::string& path, Names& paths) {
  if (is_pipeline_text(path)) {
    Node text = parse_yaml(path, {.name = "the pipeline"});
    forget_lines(text);
    return text;
  }
  paths.push_back(path);
  Node file = read_yaml(path);
  if (!file.is_map()) {
    throw Failure("{}: is not a pipeline file, which is a YAML mapping with the key 'stages'",
                  path);
  }
  return file;
}

Node read_extended(const std::string& path, Names& paths, const Plugins& plugins) {
  Node file = read_unextended(path, paths);
  if (const Node* version = file.find("tagline")) version->as_version("pipeline", pipeline_version);
  const Node* name = file.find("extends");
  if (name == nullptr) return file;

  const std::string base = find_pipeline(*name);
  const auto first = std::ranges::find_if(paths, [&](const std::string& earlier) {
    std::error_code unreadable;
    return std::filesystem::equivalent(earlier, base, unreadable);
  });
  if (first != paths.end()) {
    throw name->place.failure("pipelines extend one another in a cycle: {} -> {}; remove one",
                              join({first, paths.end()}, " -> "), *first);
  }
  if (paths.size() > max_extends) {
    throw name->place.failure("'extends' is nested more than {} deep", max_extends);
  }
  Node pipeline = read_extended(base, paths, plugins);
  file.erase("extends");
  merge(file, {}, pipeline, plugins);
  pipeline.place = file.place;
  return pipeline;
}

}  // namespace

std::string recipe_folder() { return data_folder() + "/pipelines"; }

bool is_recipe(const std::string& name) {
  return !why_unreadable(name).empty() && contains(recipe_names(), name);
}

bool is_pipeline_text(const std::string& name) { return name.starts_with("{\n"); }

std::string find_pipeline(const Node& name) {
  // One that was typed is shown as it was typed.
  std::string path = name.place.source ? name.as_path() : name.as_text();
  const std::string why = why_unreadable(path);
  if (why.empty()) return path;
  const Names recipes = recipe_names();
  if (contains(recipes, name.text)) return fmt::format("{}/{}.yaml", recipe_folder(), name.text);
  if (name.text.find_first_of("/.") == std::string::npos) {
    throw name.place.failure("there is no file or ready recipe '{}'{}", name.text,
                             suggest(name.text, recipes));
  }
  const std::string stem = std::filesystem::path(name.text).stem();
  throw name.place.failure(
      "{}{}: {}{}", name.place.source ? "cannot read " : "", path, why,
      contains(recipes, stem) ? fmt::format("; for the ready recipe, say '{}'", stem) : "");
}

PipelineFile read_pipeline(const std::string& path, const std::vector<Override>& overrides,
                           const Plugins& plugins, const Node& main_data) {
  PipelineFile file;
  file.settings = read_extended(path, file.paths, plugins);
  if (!main_data.is_null()) replace_main_data(main_data, file.settings);
  for (const Override& change : overrides) apply_users_change(change, file.settings, plugins);
  return file;
}

}  // namespace tagline::core

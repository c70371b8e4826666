#include "core/experiment/experiment.hpp"

#include <utility>

#include "core/config/yaml.hpp"
#include "core/data/catalog.hpp"
#include "core/eval/evaluation.hpp"
#include "core/experiment/ablation.hpp"
#include "core/pipeline/pipeline_file.hpp"

namespace tagline::core::experiment {
namespace {

constexpr std::size_t max_settings = 500;  // so that the lock stays within max_yaml_nodes

// The key of `change` is a dotted path, as in `--set`.
void apply_change(const Node& change, Node& pipeline, const Plugins& plugins) {
  const Names path = split(change.key, '.');
  if (path.empty() || contains(path, "") || path.size() > max_yaml_depth) {
    throw change.key_place.failure("'{}' is not a key such as stages.pos.use", change.key);
  }
  if (path[0] == "seed") {
    throw change.key_place.failure("every variant has the same seeds; list them under 'seeds'");
  }
  const Node* section = path.size() > 2 ? pipeline.find(path[0]) : nullptr;
  if (section != nullptr && path[1] != "*" && section->find(path[1]) == nullptr) {
    throw change.key_place.failure("there is no '{}' under '{}'{}", path[1], path[0],
                                   suggest(path[1], section->keys()));
  }
  change_pipeline({path, change}, pipeline, plugins);
}

void apply_set(const Node& owner, Node& pipeline, const Plugins& plugins) {
  if (const Node* changes = owner.find("set")) {
    for (const Node& change : changes->as_map()) apply_change(change, pipeline, plugins);
  }
}

void apply_corpus(const Node& corpus, Node& pipeline, const Plugins& plugins) {
  if (const Node* language = corpus.find("language")) pipeline.set("language", *language);
  if (const Node* data = corpus.find("data")) {
    const Names names = pipeline.at("data").keys();
    if (names.size() != 1) {
      throw data->key_place.failure(
          "the pipeline's data are {}; say which to replace, as in set: {{data.NAME: ...}}",
          names.empty() ? "none" : join(names));
    }
    apply({{"data", names[0]}, *data}, pipeline);
  }
  apply_set(corpus, pipeline, plugins);
}

// The value of `key` in the first of `owners` that has it, or null.
const Node* first_with(std::string_view key, std::initializer_list<const Node*> owners) {
  for (const Node* owner : owners) {
    if (const Node* value = owner->find(key)) return value;
  }
  return nullptr;
}

// A node on one line.
std::string spell(const Node& node) {
  if (node.is_null()) return "null";
  if (node.type == Node::Type::scalar) return node.text;
  Names items;
  for (const Node& item : node.items) {
    items.push_back(node.is_map() ? item.key + ": " + spell(item) : spell(item));
  }
  return node.is_map() ? "{" + join(items) + "}" : "[" + join(items) + "]";
}

// Every combination of a grid's values, each as changes to apply.
std::vector<std::vector<Node>> grid_points(const Node* grid) {
  std::vector<std::vector<Node>> points(1);
  if (grid == nullptr) return points;
  for (const Node& axis : grid->as_map()) {
    const std::vector<Node> values = axis.as_list();
    if (values.empty()) throw axis.place.failure("'{}' needs at least one value to try", axis.key);
    if (points.size() * values.size() > max_settings) {
      throw axis.key_place.failure("the grid has more than {} settings; try fewer", max_settings);
    }
    for (const auto& start : std::exchange(points, {})) {
      for (const Node& value : values) {
        points.emplace_back(start).emplace_back(value).key_place = axis.key_place;
      }
    }
  }
  return points;
}

std::vector<Setting> settings_of(const Node& file, const Node& corpus, const Node& variant,
                                 const Plugins& plugins, const Context& context) {
  const Node* path = first_with("pipeline", {&variant, &corpus});
  Node base =
      read_pipeline(find_pipeline(path != nullptr ? *path : file.at("pipeline")), {}, plugins)
          .settings;
  apply_set(file, base, plugins);
  apply_corpus(corpus, base, plugins);
  apply_set(variant, base, plugins);

  std::vector<Setting> settings;
  for (const auto& point : grid_points(first_with("grid", {&variant, &file}))) {
    Node pipeline = base;
    Names label;
    for (const Node& change : point) {
      apply_change(change, pipeline, plugins);
      label.push_back(change.key + "=" + spell(change));
    }
    if (const Node* without = variant.find("without")) {
      leave_out(*without, pipeline, plugins, context);
    }
    settings.push_back(make_setting(join(label), pipeline, plugins, context));
  }
  return settings;
}

// The entries of a mapping of variants or corpora. One with no value changes nothing.
std::vector<Node> entries_of(const Node& section, std::string_view kind, const Names& keys) {
  std::vector<Node> entries = section.as_map();
  if (entries.empty()) throw section.key_place.failure("'{}' is empty", section.key);
  for (Node& entry : entries) {
    if (entry.is_null()) entry.type = Node::Type::map;
    entry.allow_only(keys, fmt::format("{} '{}'", kind, entry.key));
  }
  return entries;
}

std::vector<Node> variants_of(const Node& file) {
  const Node* variants = file.find("variants");
  if (variants == nullptr) return {{.type = Node::Type::map, .key = "base"}};
  return entries_of(*variants, "variant", {"pipeline", "set", "without", "grid"});
}

// With no `corpora`, the pipeline's own data goes by its names in the catalogue, if it has any.
std::vector<Node> corpora_of(const Node& file, const Plugins& plugins) {
  if (const Node* corpora = file.find("corpora")) {
    return entries_of(*corpora, "corpus", {"data", "language", "pipeline", "set", "leaked"});
  }
  Node pipeline = read_pipeline(find_pipeline(file.at("pipeline")), {}, plugins).settings;
  apply_set(file, pipeline, plugins);
  Names names;
  for (const Node& data : pipeline.at("data").as_map()) {
    const Node* corpus = data.find("corpus");
    names.push_back(corpus != nullptr ? corpus->as_text() : data.key);
  }
  return {{.type = Node::Type::map, .key = join(names, "+")}};
}

// Writes out what an entry takes from the catalogue, which may change.
Node expand_data(const DataSpec& spec, Node entry) {
  spec.check_files_exist();
  for (const auto& [split, files] : spec.files) {
    Node& list = entry.set(name_of(split), Node::list());
    for (const DataFile& file : files) {
      list.items.push_back({.type = Node::Type::scalar, .text = file.path, .place = file.place});
    }
  }
  if (const Node* name = entry.find("corpus")) {
    const Node& corpus = find_corpus(*name);
    for (const char* key : {"columns", "format", "header", "encoding", "relabel", "malformed"}) {
      if (const Node* value = first_with(key, {&entry, &corpus})) entry.set(key, *value);
    }
  }
  return entry;
}

}  // namespace

Failure Arm::blame(const Failure& failure) const {
  return {"{}\n  in variant '{}' on corpus '{}'", failure.what(), variant, corpus};
}

Setting make_setting(std::string label, const Node& pipeline, const Plugins& plugins,
                     const Context& context) {
  const Pipeline wired(pipeline, plugins, context);
  Setting setting{std::move(label), wired.resolved()};
  for (const Node& entry : wired.resolved().at("data").items) {
    apply({{"data", entry.key}, expand_data(wired.data(entry.key), entry)}, setting.pipeline);
  }
  for (const PipelineStage& stage : wired.stages()) {
    setting.plugins.push_back(stage.hosted->plugin().name());
  }
  for (const Score& score : assign_evaluators(wired, plugins, context)) {
    setting.plugins.push_back(score.evaluator->plugin().name());
  }
  return setting;
}

Experiment parse_experiment(const Node& file, const Plugins& plugins, const Context& context) {
  if (!file.is_map() || file.find("stages") != nullptr) {
    throw file.place.failure(
        "this is not an experiment file, which names its base as 'pipeline: FILE'");
  }
  Experiment experiment{parse_design(file, {"pipeline", "set", "corpora", "variants", "grid"})};
  const std::vector<Node> variants = variants_of(file);
  const Names names = transformed(variants, &Node::key);
  const Node* baseline = file.find("baseline");
  experiment.design.baseline = baseline != nullptr ? baseline->as_choice(names) : names[0];

  std::size_t setting_count = 0;
  for (const Node& corpus : corpora_of(file, plugins)) {
    const Node* leaked = corpus.find("leaked");
    const bool drops_leaked = leaked != nullptr && leaked->as_choice({"keep", "drop"}) == "drop";
    for (const Node& variant : variants) {
      Arm& arm = experiment.arms.emplace_back(Arm{variant.key, corpus.key, drops_leaked});
      try {
        arm.settings = settings_of(file, corpus, variant, plugins, context);
      } catch (const Failure& failure) {
        throw arm.blame(failure);
      }
      setting_count += arm.settings.size();
      if (setting_count > max_settings) {
        throw file.place.failure("corpora x variants x grid is more than {}; split the experiment",
                                 max_settings);
      }
    }
  }
  if (experiment.design.seeds.empty()) {
    const Node& first = experiment.arms[0].settings[0].pipeline;
    experiment.design.seeds = {std::stoull(first.at("seed").text)};
  }
  return experiment;
}

}  // namespace tagline::core::experiment

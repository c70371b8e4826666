#include "core/pipeline/conventions.hpp"

#include <algorithm>
#include <string_view>

namespace tagline::core {
namespace {

// Dictionaries, aligners and rerankers learn from gold too, but have neither of these options.
bool is_tagger(const Plugin& plugin) {
  return plugin.learns_from(TAGLINE_LEARNS_FROM_GOLD) &&
         (plugin.find_option("features") != nullptr || plugin.find_option("scheme") != nullptr);
}

}  // namespace

std::vector<Override> spread_over_taggers(const Override& change, const Node& pipeline,
                                          const Plugins& plugins) {
  const Names& path = change.path;
  if (path.size() <= 2 || path[0] != "stages" || path[1] != "*") return {change};
  std::vector<Override> changes;
  bool has_tagger = false;
  for (const Node& stage : pipeline.at("stages").as_map()) {
    if (is_frozen(stage)) continue;
    // A missing plugin passes, so that it is reported as such when the pipeline is wired.
    const Plugin* plugin = plugins.find(stage.at("use").as_text());
    if (plugin != nullptr && !is_tagger(*plugin)) continue;
    has_tagger = true;
    if (change.value.is_null() && stage.find(path[2]) == nullptr) continue;
    changes.emplace_back(change).path[1] = stage.key;
  }
  if (!has_tagger) {
    throw change.value.place.failure(
        "'*' stands for every tagger, and there is none; name a stage");
  }
  return changes;
}

void turn_off_later_steps(Node& pipeline, const Plugins& plugins) {
  Node* stages = pipeline.find("stages");
  if (stages == nullptr) return;
  for (Node& stage : stages->items) {
    const Node* use = stage.find("use");
    const Plugin* plugin = use != nullptr ? plugins.find(use->text) : nullptr;
    if (plugin == nullptr || plugin->calibrator() == nullptr) continue;
    for (const char* key : {"calibrate", "quantise"}) {
      const tagline_option* option = plugin->find_option(key);
      if (option != nullptr && option->default_value != nullptr && stage.find(key) == nullptr)
        stage.set(key, Node::scalar("false"));
    }
  }
}

std::vector<Override> nbest_overrides(const Pipeline& pipeline, std::uint32_t count) {
  std::vector<Override> changes;
  for (const PipelineStage& stage : pipeline.stages()) {
    if (stage.is_private() || stage.hosted->setup().options.find("nbest") == nullptr) continue;
    if (pipeline.wiring().is_read(nbest_of(stage.name()))) continue;
    changes.push_back(parse_override(fmt::format("stages.{}.nbest={}", stage.name(), count)));
  }
  return changes;
}

std::string layer_to_score(const Pipeline& pipeline, const std::string& layer) {
  const auto* ranked = pipeline.wiring().find(nbest_of(layer));
  const bool has_ranking =
      ranked != nullptr && ranked->kinds == TAGLINE_VALUES && ranked->view.empty();
  return has_ranking ? nbest_of(layer) : layer;
}

double headline_of(const Diagnostics& diagnostics) {
  const auto& numbers = diagnostics.numbers;
  const auto f1 = std::ranges::find(numbers, Names{"f1"}, &Diagnostics::Number::path);
  return (f1 != numbers.end() ? *f1 : numbers.at(0)).value;
}

Node evaluator_options(bool is_strict) {
  Node options = Node::map();
  if (is_strict) options.set("strict", Node::scalar("true"));
  return options;
}

}  // namespace tagline::core

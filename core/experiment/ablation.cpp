// Core cannot read templates. But a stage says which value of its options made it read a layer, so
// that value is removed, and the stage asked again, until it no longer reads the layer.
#include "core/experiment/ablation.hpp"

#include <algorithm>

#include "core/pipeline/pipeline.hpp"

namespace tagline::core::experiment {
namespace {

bool is_part_of(std::string_view layer, const std::string& name) {
  return layer == name || layer.starts_with(name + ".");
}

bool is_same(const Place& a, const Place& b) {
  return a.source == b.source && a.line == b.line && a.column == b.column;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

class Ablation {
 public:
  Ablation(Node& file, const Plugins& plugins, const Context& context)
      : file_(&file), context_(&context), original_(file, plugins, context) {}

  void remove_everywhere(const Node& item) {
    const Names stages = file_->at("stages").keys();
    if (!contains(original_.resolved().at("stages").keys(), item.as_text())) {
      remove_from(stages, item);
    } else if (contains(stages, item.text)) {
      remove_stage(item.text, item.place);
    }
  }

  void remove_from(const Names& stages, const Node& item) {
    Names known = original_.wiring().layers();
    const bool is_layer = contains(known, item.as_text());
    bool has_removed = false;
    for (const auto& stage : stages) {
      has_removed |= is_layer
                         ? stop_reading(stage, item.text, item.place)
                         : remove_items(stage, [&](const Node& candidate) {
                             known.push_back(candidate.text);
                             return without_spaces(candidate.text) == without_spaces(item.text);
                           });
    }
    if (has_removed) return;
    if (is_layer) throw item.place.failure("no feature of {} reads '{}'", join(stages), item.text);
    throw item.place.failure("there is no stage, layer or feature '{}' to leave out{}", item.text,
                             suggest(item.text, known));
  }

 private:
  Node& stage_entries() { return *file_->find("stages"); }

  void remove_stage(const std::string& name, const Place& place) {
    stage_entries().erase(name);
    if (contains(original_.inputs(), name)) return;  // words are there without a tokenizer
    for (const auto& reader : stage_entries().keys()) stop_reading(reader, name, place);
  }

  // From any option that is a list.
  template <class Matches>
  bool remove_items(const std::string& stage, const Matches& matches) {
    Node* entry = stage_entries().find(stage);
    if (entry == nullptr) return false;  // the stage has been left out
    std::size_t count = 0;
    for (Node& option : entry->items) {
      if (option.type == Node::Type::list) count += std::erase_if(option.items, matches);
    }
    return count > 0;
  }

  // Returns whether the stage read the layer.
  bool stop_reading(const std::string& stage, const std::string& layer, const Place& place) {
    bool has_changed = false;
    while (const Node* entry = stage_entries().find(stage)) {
      const HostedStage& old =
          *std::ranges::find(original_.stages(), stage, &PipelineStage::name)->hosted;
      if (old.plugin().tokenizer() != nullptr || is_frozen(*entry)) break;
      StageSetup setup = old.setup();
      setup.options = resolve_stage_options(old.plugin(), *entry);
      const HostedStage now(old.plugin(), setup, *context_);
      const auto read = std::ranges::find_if(now.reads(), [&](const Read& each) {
        return is_part_of(each.layer, layer) && !each.has(TAGLINE_READ_OPTIONAL);
      });
      if (read == now.reads().end()) break;
      has_changed = true;
      if (remove_items(stage, [&](const Node& item) { return is_same(item.place, read->place); })) {
        continue;
      }
      if (entry->find("learn") != nullptr) {
        throw place.failure(
            "stage '{}' reads '{}', but not in a list of features; change it with 'set'", stage,
            layer);
      }
      remove_stage(stage, place);
    }
    return has_changed;
  }

  Node* file_;
  const Context* context_;
  Pipeline original_;
};

}  // namespace

void leave_out(const Node& without, Node& pipeline, const Plugins& plugins,
               const Context& context) {
  Ablation ablation(pipeline, plugins, context);
  if (!without.is_map()) {
    for (const Node& item : without.as_list()) ablation.remove_everywhere(item);
    return;
  }
  without.allow_only(pipeline.at("stages").keys(), "the pipeline's 'stages'");
  for (const Node& stage : without.items) {
    for (const Node& item : stage.as_list()) ablation.remove_from({stage.key}, item);
  }
}

}  // namespace tagline::core::experiment

#include "core/config/overrides.hpp"

#include <algorithm>

#include "core/config/yaml.hpp"

namespace tagline::core {
namespace {

// `stages.*.KEY` reaches every tagger: a stage that learns from gold, but not to describe one
// layer, as a dictionary does.
void apply_to_taggers(const Override& change, Node& pipeline) {
  for (const Node& stage : std::vector(pipeline.at("stages").as_map())) {
    if (!stage.is_map() || stage.find("learn") == nullptr || stage.find("from") != nullptr)
      continue;
    if (change.value.is_null() && stage.find(change.path[2]) == nullptr) continue;
    Override one = change;
    one.path[1] = stage.key;
    apply(one, pipeline);
  }
}

}  // namespace

Override parse_override(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string key = assignment.substr(0, equals);
  Names path = split(key, '.');
  if (equals == std::string::npos || path.empty() || contains(path, "") ||
      path.size() > deepest_yaml) {
    throw Failure("--set {}: expected KEY=VALUE, as in seed=2", assignment);
  }
  return {std::move(path),
          parse_yaml(assignment.substr(equals + 1), {.name = "--set " + key, .has_lines = false})};
}

void apply(const Override& change, Node& root) {
  if (change.path.size() > 2 && change.path[0] == "stages" && change.path[1] == "*") {
    return apply_to_taggers(change, root);
  }
  const Place& place = change.value.place;
  Node* node = &root;
  for (const std::string& key : change.path) {
    if (node->is_null()) node->type = Node::Type::map;
    if (!node->is_map()) {
      throw place.failure("'{}' has no keys, so set its whole value instead", node->key);
    }
    const auto found = std::ranges::find(node->items, key, &Node::key);
    if (&key != &change.path.back()) {
      node = found != node->items.end() ? &*found : &node->set(key, {.place = place});
    } else if (!change.value.is_null()) {
      node->set(key, change.value);
    } else if (found != node->items.end()) {
      node->erase(key);
    } else {
      throw place.failure("there is no '{}' to remove{}", key, suggest(key, node->keys()));
    }
  }
}

}  // namespace tagline::core

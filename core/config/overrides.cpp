#include "core/config/overrides.hpp"

#include <algorithm>

#include "core/config/yaml.hpp"

namespace tagline::core {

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

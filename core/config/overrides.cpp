#include "core/config/overrides.hpp"

#include <algorithm>
#include <iterator>

#include "core/config/yaml.hpp"

namespace tagline::core {
namespace {

constexpr std::size_t max_append_depth = 3;  // as in stages.NAME.features+

void append(const Node& more, const std::string& key, Node& owner) {
  const Node* old = owner.find(key);
  if (old == nullptr) {
    const std::string hint = suggest(key, owner.keys());
    throw more.place.failure("there is no list '{}' to append to{}", key,
                             hint.ends_with('?') ? hint : "; leave out the '+'");
  }
  Node all{.type = old->is_map() ? Node::Type::map : Node::Type::list,
           .items = old->is_map() ? old->items : old->as_list(),
           .place = more.place,
           .key_place = more.key_place};
  if (all.is_map()) {
    for (const Node& item : more.as_map()) all.set(item.key, item);
  } else {
    std::ranges::copy(more.as_list(), std::back_inserter(all.items));
  }
  owner.set(key, std::move(all));
}

}  // namespace

std::optional<std::string> Override::appended_key() const {
  if (path.size() > max_append_depth || !path.back().ends_with('+')) return std::nullopt;
  return path.back().substr(0, path.back().size() - 1);
}

Override parse_override(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string key = assignment.substr(0, equals);
  Names path = split(key, '.');
  if (equals == std::string::npos || path.empty() || contains(path, "") ||
      path.size() > max_yaml_depth) {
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
    } else if (const auto list = change.appended_key()) {
      append(change.value, *list, *node);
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

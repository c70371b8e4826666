#include "core/cli/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace tagline::cli {
namespace {

using Value = nlohmann::ordered_json;

Value from_node(const core::Node& node) {
  using Type = core::Node::Type;
  if (node.type == Type::scalar) {
    const Value parsed = Value::parse(node.text, nullptr, false);
    return parsed.is_number() || parsed.is_boolean() ? parsed : Value(node.text);
  }
  if (node.type == Type::null) return nullptr;
  Value value = node.is_map() ? Value::object() : Value::array();
  for (const core::Node& item : node.items) {
    (node.is_map() ? value[item.key] : value.emplace_back()) = from_node(item);
  }
  return value;
}

}  // namespace

struct Json::Tree {
  Value root = Value::object();

  Value& at(const core::Names& path) {
    Value* value = &root;
    for (const auto& key : path) value = &(*value)[key];
    return *value;
  }
};

Json::Json() : tree_(std::make_unique<Tree>()) {}
Json::~Json() = default;

void Json::set(const core::Names& path, double number) {
  const bool is_whole = std::abs(number) < 1e15 && number == std::trunc(number);
  tree_->at(path) = is_whole ? Value(static_cast<std::int64_t>(number)) : Value(number);
}

void Json::set(const core::Names& path, const std::string& text) { tree_->at(path) = text; }

void Json::set_boolean(const core::Names& path, bool value) { tree_->at(path) = value; }

void Json::set(const core::Names& path, const core::Diagnostics& diagnostics) {
  for (const auto& number : diagnostics.numbers) {
    core::Names whole = path;
    whole.insert(whole.end(), number.path.begin(), number.path.end());
    set(whole, number.value);
  }
}

void Json::set(const core::Names& path, const core::Node& tree) {
  tree_->at(path) = from_node(tree);
}

std::string Json::text() const {
  return tree_->root.dump(2, ' ', false, Value::error_handler_t::replace) + "\n";
}

}  // namespace tagline::cli

#include "core/cli/json.hpp"

#include <cmath>

namespace tagline::cli {

JsonValue to_json_value(const core::Node& node) {
  using Type = core::Node::Type;
  if (node.type == Type::scalar) {
    const JsonValue parsed = JsonValue::parse(node.text, nullptr, false);
    return parsed.is_number() || parsed.is_boolean() ? parsed : JsonValue(node.text);
  }
  if (node.type == Type::null) return nullptr;
  JsonValue value = node.is_map() ? JsonValue::object() : JsonValue::array();
  for (const core::Node& item : node.items) {
    (node.is_map() ? value[item.key] : value.emplace_back()) = to_json_value(item);
  }
  return value;
}

JsonValue& Json::at(const core::Names& path) {
  JsonValue* value = &root_;
  for (const auto& key : path) value = &(*value)[key];
  return *value;
}

void Json::set(const core::Names& path, double number) {
  const bool is_whole = std::abs(number) < 1e15 && number == std::trunc(number);
  at(path) = is_whole ? JsonValue(static_cast<std::int64_t>(number)) : JsonValue(number);
}

void Json::set(const core::Names& path, const core::Diagnostics& diagnostics) {
  for (const auto& number : diagnostics.numbers) {
    core::Names whole = path;
    whole.insert(whole.end(), number.path.begin(), number.path.end());
    set(whole, number.value);
  }
}

std::string Json::text() const {
  return root_.dump(2, ' ', false, JsonValue::error_handler_t::replace) + "\n";
}

}  // namespace tagline::cli

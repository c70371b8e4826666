#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "core/host/hosted_stage.hpp"

namespace tagline::cli {

using JsonValue = nlohmann::ordered_json;

// A scalar becomes a number or a boolean where it reads as one.
JsonValue to_json_value(const core::Node& node);

// The object that `--json` prints. A path is the keys that lead to a value; objects on the way are
// created, and keep their keys in the order of first use.
class Json {
 public:
  void set(const core::Names& path, double number);
  void set(const core::Names& path, const std::string& text) { at(path) = text; }
  void set_boolean(const core::Names& path, bool value) { at(path) = value; }
  void set(const core::Names& path, const core::Diagnostics& diagnostics);
  void set(const core::Names& path, const core::Node& tree) { at(path) = to_json_value(tree); }

  void set_value(const core::Names& path, JsonValue value) { at(path) = std::move(value); }

  std::string text() const;

 private:
  JsonValue& at(const core::Names& path);

  JsonValue root_ = JsonValue::object();
};

}  // namespace tagline::cli

#pragma once

#include <optional>
#include <string>

#include "core/config/node.hpp"

namespace tagline::core {

// Replaces one key's whole value. A null value removes the key, and `KEY+` appends to KEY's list.
struct Override {
  Names path;
  Node value;

  // KEY, if the path ends in `KEY+`. Deeper keys are the user's own, such as the label "C++".
  std::optional<std::string> appended_key() const;
};

// From "stages.pos.use=hmm". The value is YAML, and its paths start from the current folder.
Override parse_override(const std::string& assignment);

// Mappings on the way are created where they are missing.
void apply(const Override& change, Node& root);

}  // namespace tagline::core

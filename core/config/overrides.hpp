#pragma once

#include <string>
#include <vector>

#include "core/config/node.hpp"

namespace tagline::core {

// Replaces one key's whole value. A null value removes the key.
struct Override {
  Names path;
  Node value;
};

// From "stages.pos.use=hmm". The value is YAML, and its paths start from the current folder.
Override parse_override(const std::string& assignment);

// Mappings on the way are created where they are missing.
void apply(const Override& change, Node& root);

}  // namespace tagline::core

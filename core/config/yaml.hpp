#pragma once

#include <string>

#include "core/config/node.hpp"

namespace tagline::core {

// Far above real use; they keep a runaway file from exhausting the stack or memory.
inline constexpr std::size_t max_yaml_depth = 64;
inline constexpr std::size_t max_yaml_nodes = 200'000;  // with aliases expanded
inline constexpr std::size_t max_yaml_bytes = 16 << 20;

Node parse_yaml(const std::string& text, Source source);
Node read_yaml(const std::string& path);
// A small UTF-8 file, with plain line ends.
std::string read_text(const std::string& path);

std::string to_yaml(const Node& node);

}  // namespace tagline::core

// The model file's outer form: a header, a table of sections, and the sections, each aligned to 64
// bytes. docs/reference/model-file.md gives the layout.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.hpp"

namespace tagline::core {

inline constexpr std::uint32_t model_format_version = 1;

// Takes a file piece by piece.
using Emit = std::function<void(std::string_view)>;

// Returns the number of bytes written.
std::uint64_t write_container(const std::vector<std::string_view>& sections, const Emit& emit);

// Whether these bytes begin as a model does, however they go on.
bool looks_like_container(std::string_view bytes);

// Says which it is if the file is no model, is cut short, has been altered or is too new. `name` is
// for messages. There is at least one section.
std::vector<SharedBytes> read_container(const SharedBytes& file, const std::string& name);

// Makes the checksum fit the bytes again, so that tests can reach the code behind it.
void reseal_container(std::string& bytes);

}  // namespace tagline::core

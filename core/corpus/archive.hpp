#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tagline::core {

// The contents of one regular file in a zip or tar archive, which messages call `name`. Nothing is
// written to disk, so no path in the archive can do harm.
std::string read_member(std::string_view bytes, const std::string& name, const std::string& member,
                        std::size_t max_bytes);

}  // namespace tagline::core

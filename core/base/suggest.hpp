// Pieces of messages about names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tagline::core {

using Names = std::vector<std::string>;

bool contains(const Names& names, std::string_view name);

// "a, b, c"
std::string join(const Names& names, std::string_view separator = ", ");

// "a,b" gives {"a", "b"}; "" gives {}.
Names split(std::string_view text, char separator);

// Ends a message about an unknown name: "; did you mean 'pos'?" or "; expected one of: a, b".
std::string suggest(std::string_view unknown, const Names& known);

}  // namespace tagline::core

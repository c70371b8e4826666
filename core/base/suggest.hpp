// Lists of names, and pieces of messages about them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::core {

using Names = std::vector<std::string>;

bool contains(const Names& names, std::string_view name);

// A vector of `get` of each item. It may be a pointer to a member.
auto transformed(const auto& items, const auto& get) {
  std::vector<std::decay_t<decltype(std::invoke(get, *items.begin()))>> results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(get, item));
  return results;
}

// "a, b, c"
std::string join(const Names& names, std::string_view separator = ", ");

// "a,b" gives {"a", "b"}; "" gives {}.
Names split(std::string_view text, char separator);

// Ends a message about an unknown name: "; did you mean 'pos'?" or "; expected one of: a, b".
std::string suggest(std::string_view unknown, const Names& known);

inline void add_once(Names& names, const std::string& name) {
  if (!contains(names, name)) names.push_back(name);
}

// As in "1 word" and "2 words".
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

}  // namespace tagline::core

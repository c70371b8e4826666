#include "core/base/suggest.hpp"

#include <algorithm>
#include <cctype>

namespace tagline::core {
namespace {

// Insertions, deletions, substitutions and swaps of neighbours, ignoring ASCII case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

bool contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string join(const Names& names, std::string_view separator) {
  std::string text;
  for (const auto& name : names) text.append(&name == names.data() ? "" : separator).append(name);
  return text;
}

Names split(std::string_view text, char separator) {
  Names parts;
  if (text.empty()) return parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string suggest(std::string_view unknown, const Names& known) {
  constexpr std::size_t max_name_bytes = 64;
  unknown = unknown.substr(0, max_name_bytes);
  const std::string* nearest = nullptr;
  std::size_t min_distance = std::max<std::size_t>(1, unknown.size() / 3) + 1;
  for (const auto& name : known) {
    const std::size_t distance =
        edit_distance(unknown, std::string_view(name).substr(0, max_name_bytes));
    if (distance < min_distance) {
      min_distance = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr) return "; did you mean '" + *nearest + "'?";
  return known.empty() ? "" : "; expected one of: " + join(known);
}

}  // namespace tagline::core

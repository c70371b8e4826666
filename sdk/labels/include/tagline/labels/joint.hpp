// A joint label holds several columns, which a tagger then learns together. Each is written as
// COLUMN=VALUE, with a tab between two.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tagline::labels {

inline bool is_joint(std::string_view label) { return label.find('\t') != std::string_view::npos; }

inline void append_column(std::string_view column, std::string_view value, std::string& label) {
  label.append(label.empty() ? "" : "\t").append(column).append("=").append(value);
}

// Calls visit(column, value) for each. Any other label is the value of a column with no name.
template <class Visit>
void for_each_column(std::string_view label, const Visit& visit) {
  if (!is_joint(label)) return visit(std::string_view(), label);
  for (std::size_t begin = 0; begin < label.size();) {
    const std::string_view cell = label.substr(begin, label.find('\t', begin) - begin);
    const std::size_t equals = std::min(cell.find('='), cell.size());
    visit(cell.substr(0, equals), cell.substr(std::min(equals + 1, cell.size())));
    begin += cell.size() + 1;
  }
}

}  // namespace tagline::labels

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/formats/read/parser.hpp"

namespace tagline::core {

// As a spreadsheet may save every cell. In these formats, quotes would be part of the token.
inline bool is_in_quotes(std::string_view cell) {
  return cell.size() > 2 && cell.front() == '"' && cell.back() == '"';
}

// Which cells of a row go to which column, in the formats whose columns the user names.
struct ColumnLayout {
  // Fails if `word` is wanted and missing. Only columns of tags in conll may share a name.
  ColumnLayout(const ParserSetup& setup, Names declared_names);

  Names declared;                   // one for each cell, `_` included
  Names loaded;                     // without `_`
  std::vector<std::size_t> places;  // of each loaded column among the declared
  std::size_t needed_cells = 0;     // a row may lack the rest, which are further levels of spans
  std::optional<std::size_t> word;  // its place among the declared
};

}  // namespace tagline::core

// The lines that begin a document in the formats of columns.
#pragma once

#include "core/io/strings.hpp"

namespace tagline::core {

inline constexpr std::string_view docstart = "-DOCSTART-";

inline bool starts_with_word(std::string_view line, std::string_view word) {
  return line.starts_with(word) && (line.size() == word.size() || is_blank(line[word.size()]));
}

inline bool is_docstart(std::string_view line) {
  return line.starts_with(docstart[0]) && starts_with_word(line, docstart);
}

inline bool is_newdoc(std::string_view line) { return starts_with_word(line, "# newdoc"); }

}  // namespace tagline::core

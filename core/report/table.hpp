// One table in each of the forms that it is printed in. A cell's text never becomes markup.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/suggest.hpp"

namespace tagline::core::report {

struct Table {
  Names header;
  std::size_t text_columns = 0;  // the others hold numbers
  std::vector<Names> rows;
};

// Without their ends.
Names csv_lines(const Table& table);
std::string to_csv(const Table& table);
std::string to_terminal(const Table& table);
std::string to_markdown(const Table& table);
// Needs the package booktabs.
std::string to_latex(const Table& table);
std::string to_html(const Table& table);

// As HTML text or an attribute's value; cut short if it is very long.
std::string html(std::string_view text);

}  // namespace tagline::core::report

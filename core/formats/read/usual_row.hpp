#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/io/cells.hpp"

namespace tagline::core {

// Whether the cells at `place` and the next read as one label in every row, as in "Elm Street
// Name".
bool may_be_one_label(const std::vector<Cells>& rows, std::size_t place);

// What the first rows of a column file are like, against which an odd one is judged.
class UsualRow {
 public:
  static constexpr std::size_t rows_to_sample = 300;

  UsualRow() = default;
  // `named` columns are wanted: the first of each row, or the last.
  UsualRow(const std::vector<Cells>& rows, std::size_t named, bool are_last);

  // The fewest cells that a fair share of rows have, since a space in a word or a type adds one.
  std::size_t width() const { return width_; }
  // Whether it is a span tag, or ends the named or all the cells of a usual row.
  bool is_label(std::string_view cell) const;
  // As in "Ann B-First Name" or "Elm Street Name", where no row shows whether "Name" is a column.
  bool may_have_spaces_in_types() const { return may_have_spaces_in_types_; }

 private:
  std::size_t width_ = 0;
  std::set<std::string, std::less<>> labels_;
  bool may_have_spaces_in_types_ = false;
};

}  // namespace tagline::core

// What the CSV reader and writer agree on.
#pragma once

#include <string>
#include <string_view>

namespace tagline::core::csv {

// The first two columns that are written. By them the reader knows a file whose cells are guarded;
// in any other, an apostrophe is part of its token, as in "'80".
inline constexpr std::string_view sentence_key = "sentence_key";
inline constexpr std::string_view token_number = "token_no";

// Appends a cell, quoted if need be. An apostrophe goes before one that a spreadsheet would take
// for a formula, a number, a date or a truth value. False if `unguard` will not restore it.
bool write_cell(std::string_view text, std::string& out);

void unguard(std::string& cell);

}  // namespace tagline::core::csv

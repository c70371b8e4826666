// Splitting a line into cells, which is most of the work of reading columns.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace tagline::core {

using Cells = std::vector<std::string_view>;

// Calls `each` with the place of every byte that is `first` or `second`. It tests eight bytes at
// once, since a branch for each byte is mispredicted at the end of every cell.
template <class Each>
void for_each_separator(std::string_view line, char first, char second, Each each) {
  constexpr std::size_t step = sizeof(std::uint64_t);
  if (line.size() < step || std::endian::native != std::endian::little) {
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == first || line[at] == second) each(at);
    }
    return;
  }
  // One bit for each byte that equals `wanted`: adding 0x7F sets the top bit of all but zero bytes,
  // and the product gathers the top bits.
  const auto matches = [](std::uint64_t bytes, char wanted) {
    constexpr std::uint64_t low = 0x7F7F7F7F7F7F7F7F;
    const std::uint64_t differences = bytes ^ (0x0101010101010101 * wanted);
    return (~(((differences & low) + low) | differences | low) * 0x0002040810204081) >> 56;
  };
  constexpr std::size_t window = 3 * step;
  for (std::size_t start = 0; start < line.size(); start += window) {
    std::uint64_t found = 0;
    for (std::size_t part = start; part < start + window; part += step) {
      const std::size_t at = std::min(part, line.size() - step);  // may go back over earlier bytes
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, line.data() + at, step);
      found |= (matches(bytes, first) | matches(bytes, second)) << (at + step - start);
    }
    for (found >>= step; found != 0; found &= found - 1) each(start + std::countr_zero(found));
  }
}

// Every tab ends a cell, so cells may be empty.
inline void split_at_tabs(std::string_view line, Cells& cells) {
  cells.clear();
  std::size_t start = 0;
  for_each_separator(line, '\t', '\t', [&](std::size_t at) {
    cells.emplace_back(line.data() + start, at - start);
    start = at + 1;
  });
  cells.emplace_back(line.data() + start, line.size() - start);
}

// Any run of spaces and tabs ends a cell.
inline void split_at_blanks(std::string_view line, Cells& cells) {
  cells.clear();
  std::size_t start = 0;
  const auto end_cell = [&](std::size_t at) {
    if (at > start) cells.emplace_back(line.data() + start, at - start);
    start = at + 1;
  };
  for_each_separator(line, ' ', '\t', end_cell);
  end_cell(line.size());
}

}  // namespace tagline::core

#pragma once

#include <optional>

#include "core/formats/read/csv/records.hpp"
#include "core/formats/read/reader.hpp"

namespace tagline::core::csv {

// What each column of a file holds, as its header, the user and its first records say.
struct Layout {
  Names names;                   // for each column; `_` if it is not loaded
  Names header;                  // as written; empty if there is none
  std::size_t first_record = 0;  // after any title and header
  std::size_t word = 0;
  std::optional<std::size_t> document;
  std::optional<std::size_t> sentence;
  bool is_sentence_named = false;     // rather than known by its values
  std::vector<std::size_t> counters;  // of rows or of tokens: 1, 2, 3, and perhaps 1 again
  bool is_guarded = false;            // tagline wrote the file

  bool is_numbering(std::size_t place) const;
};

// Fails if the tokens cannot be found, or if the rows hold whole texts.
Layout find_layout(std::span<const Record> records, const std::string& source,
                   const ReadOptions& options);

}  // namespace tagline::core::csv

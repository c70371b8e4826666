// One line of JSONL, checked and turned into plain data. Only this part sees a JSON library.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/base/suggest.hpp"
#include "core/formats/documents.hpp"
#include "core/io/line_source.hpp"

namespace tagline::core {

// Says what is wrong with a record, but not where it is.
class BadRecord : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct JsonlRecord {
  // What the record has for one column.
  struct Column {
    std::string name;
    Kind kind = Kind::labels;
    std::vector<std::string> labels;                                     // for each token
    std::vector<std::vector<std::pair<std::string, float>>> attributes;  // for each token
    std::vector<OffsetSpan> spans;
  };

  std::string text;
  bool has_tokens = false;
  std::vector<Range> tokens;  // bytes
  std::vector<std::string> words;
  std::vector<std::uint32_t> sentence_ends;
  std::vector<Field> fields;
  std::vector<Column> columns;
};

// Reads those of the `wanted` columns that the record has. A list of spans with no name of its own
// goes to the first that is otherwise absent.
JsonlRecord parse_record(std::string_view line, const Names& wanted, const Names& inputs);

// The columns of a file's first records. A pipe cannot be read twice, so it has only `word`.
Names jsonl_columns(const std::string& path, const LineSource::Options& options);

// How many records may pass before a column must have shown itself.
inline constexpr std::size_t records_sampled = 1000;

}  // namespace tagline::core

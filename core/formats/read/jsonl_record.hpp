// One line of JSONL, checked and turned into plain data.
#pragma once

#include <string>
#include <vector>

#include "core/base/suggest.hpp"
#include "core/formats/documents.hpp"
#include "core/formats/read/json_object.hpp"

namespace tagline::core {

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

Names columns_of_record(std::string_view line);

}  // namespace tagline::core

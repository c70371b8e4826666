// The labels and spans of a record, under whichever names the file gives them.
#pragma once

#include <optional>

#include "core/formats/read/json/label_studio.hpp"
#include "core/formats/read/json/record.hpp"

namespace tagline::core {

struct ParsedRecord {
  RecordContext& context;
  std::string_view written;
  const nlohmann::json& json;
  const nlohmann::json* tokens;  // unless there are none
  const std::optional<LabelStudioTask>& task;
  bool has_text;
};

// Adds the columns to a record that has its text and tokens.
void read_columns(const ParsedRecord& parsed, std::function<OffsetReader&()> offsets,
                  JsonRecord& record);

Names column_names(const ParsedRecord& parsed);

// Even under a key that is not read.
bool has_spans(const ParsedRecord& parsed);

}  // namespace tagline::core

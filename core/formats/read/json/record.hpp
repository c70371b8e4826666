// One record of JSON or JSONL, checked and turned into plain data.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/formats/read/json/label_names.hpp"
#include "core/formats/read/json/offsets.hpp"
#include "core/formats/read/json/syntax.hpp"

namespace tagline::core {

struct JsonRecord {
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

  // The rest is set only where gold is read.
  const char* why_not_gold = nullptr;  // if so, nothing else was read
  Names other_span_keys;               // beside a list of spans that was read
  bool may_be_bare_task = false;       // it has an id, and no list of spans
  std::string task_id;                 // in Label Studio's JSON-MIN
  std::string task_spans;              // likewise, to compare the annotations of one task
};

// What some records show of how the whole file was written.
struct FileHabits {
  Misfits misfits{};
  std::string text_key;  // in the data of Label Studio's tasks
  bool has_short_tasks = false;
};

// All that reading a record needs to know of its file.
struct RecordContext {
  RecordContext(const std::string& path, ReadOptions read_options);
  RecordContext(const RecordContext&) = delete;
  RecordContext& operator=(const RecordContext&) = delete;
  ~RecordContext() = default;

  bool reads_gold() const { return !gold.empty() && !options.keeps_every_record; }

  ReadOptions options;
  Names columns;  // `word` and those asked for
  Names gold;     // those of them that no stage will read
  LabelNames label_names;
  FileHabits seen;  // in the records so far
  std::function<const FileHabits&()> whole_file = [this]() -> const FileHabits& { return seen; };
  bool is_array = false;
};

// A fault of the whole file, which skipping records would not fix.
class UnnamedLabels : public BadRecord {
 public:
  using BadRecord::BadRecord;
};

// The message about a member that seems to hold spans.
std::string unread_spans(const std::string& key);

// Reads those of the columns that the record has. A list of spans with no name of its own goes to
// the first that is otherwise absent.
JsonRecord parse_record(std::string_view json, RecordContext& context);

Names columns_of_record(std::string_view json, RecordContext& context);

}  // namespace tagline::core

#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/base/failure.hpp"
#include "core/formats/documents.hpp"
#include "core/formats/format.hpp"

namespace tagline::core {

// What the offsets in a JSON record count.
enum class OffsetUnit : std::uint8_t { code_points, utf16, bytes };
inline Names offset_unit_names() { return {"code_points", "utf16", "bytes"}; }
std::optional<OffsetUnit> parse_offset_unit(std::string_view name);

struct ReadOptions {
  Format format = Format::text;
  // conll, slash and table: the name of each column in turn, `_` to skip one. Others name their own
  // columns; there this lists those to load besides `word`, and one that is absent is an error.
  Names columns;
  bool columns_are_last = false;  // conll: the names are of the last columns, and none is `word`
  std::string encoding = "UTF-8";
  bool skip_malformed = false;
  // A batch ends with the first document that takes it past this many tokens, or past what raw
  // text of that many tokens would fill.
  std::size_t batch_tokens = 16'384;
  bool has_header = false;  // the first line is not data
  Names inputs;  // columns that a stage will read, which unnamed spans must not be taken for
  bool fills_batches = false;  // from a pipe too, so that they do not depend on its timing
  Names gold;                  // the columns that a pipeline learns or compares
  Names layout;                // csv: the name of each column in turn, if the user gave them
  bool needs_tabs = false;  // crfsuite: neither the user nor the file's ending has named the format

  std::string text_column;      // csv: each row is a document, whose text is in this column
  bool keeps_verbatim = false;  // in Documents::verbatim, for raw text and such tables
  std::optional<std::string_view> content;  // if it is at hand, and the path is only its name

  // The rest is for JSON.
  std::optional<OffsetUnit> offsets;  // else the spans show it
  // By column, the names of the labels 0, 1, 2...; under "", those of the only gold column.
  std::map<std::string, Names> label_names;
  Names relabelled;                  // labels that will be renamed, and so may be numbers
  bool keeps_every_record = false;   // even those that are not gold, as when labelling
  bool columns_are_sampled = false;  // they are `own_columns`, and no spans may be left unread
};

struct SkippedLines {
  std::uint64_t count = 0;
  std::string first_place;

  std::string describe(std::string_view first_fault) const {
    return fmt::format("{}: {}; skipped {} malformed {}", first_place, first_fault, count,
                       count == 1 ? "line" : "lines, of which this is the first");
  }
};

// The message about one that is not skipped.
inline std::string malformed_line(std::string_view place, std::string_view fault) {
  return fmt::format("{}: {}; fix the line or set 'malformed: skip' (--malformed skip)", place,
                     fault);
}

class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  // Nothing at the end. From a pipe, it returns the finished documents rather than wait for more.
  virtual std::optional<Documents> next() = 0;
  // Whether `next` would have to wait for a pipe or a terminal.
  virtual bool would_wait() const = 0;
  // The share of a regular file that has been read, from 0 to 1; else nothing.
  virtual std::optional<double> share_read() const = 0;
  // The malformed lines passed over so far.
  virtual const SkippedLines& skipped() const = 0;
};

// Whether documents come as text alone, for a tokenizer to split.
inline bool is_raw_text(const ReadOptions& options) {
  return info_of(options.format).has(FormatInfo::raw) || !options.text_column.empty();
}

// "-" is standard input.
std::unique_ptr<Reader> open_reader(const std::string& path, const ReadOptions& options, Warn warn);

// The columns that a format names by itself, such as word, lemma, pos and xpos in CoNLL-U. For
// JSONL they are those of the file's first records; for conll there are none.
Names own_columns(const std::string& path, const ReadOptions& options);
// The columns that hold the rest of a CoNLL-U file: `deps` if it is filled, each key of MISC that
// every word has, and `misc` if there are other entries. None for other input.
Names filled_columns(const std::string& path, const ReadOptions& options);
// The columns that can be asked for besides its own: in CoNLL-U, the other fields and MISC's keys.
Names further_columns(const std::string& path, const ReadOptions& options);

}  // namespace tagline::core

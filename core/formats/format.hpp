// The table of formats. To add one, write a Parser in read/, a Writer in write/, or both; then name
// the format and its functions here, and give it a row in format.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/failure.hpp"
#include "core/base/suggest.hpp"

namespace tagline::core {

enum class Format : std::uint8_t {
  text,
  lines,
  conll,
  conllu,
  conllup,
  csv,
  jsonl,
  slash,
  crfsuite,
  table,
  inline_spans,  // written "inline"
  html,
  json,
  label_studio,  // written "label-studio"
  brat,
  doccano,
  redacted,
};

class Parser;
class Reader;
class Writer;
struct ParserSetup;
struct ReadOptions;
struct WriteOptions;
using MakeParser = std::unique_ptr<Parser>(const ParserSetup& setup);
using MakeReader = std::unique_ptr<Reader>(const std::string& path, const ReadOptions& options,
                                           Warn warn);
using MakeWriter = std::unique_ptr<Writer>(const WriteOptions& options, Warn warn);
using FindColumns = Names(const std::string& path, const ReadOptions& options);

MakeParser make_text_parser, make_lines_parser, make_conll_parser, make_conllu_parser,
    make_json_parser, make_slash_parser, make_crfsuite_parser, make_table_parser, make_csv_parser,
    make_csv_texts_parser;
MakeReader make_brat_reader;
MakeWriter make_lines_writer, make_conll_writer, make_conllu_writer, make_jsonl_writer,
    make_crfsuite_writer, make_inline_writer, make_html_writer, make_label_studio_writer,
    make_doccano_writer, make_csv_writer, make_csv_texts_writer, make_brat_writer,
    make_redacted_writer;
FindColumns json_columns, csv_columns, conllup_columns, brat_columns;

struct FormatInfo {
  enum Trait : std::uint8_t {
    raw = 1,          // text alone, for a tokenizer to split
    positional = 2,   // columns are known by their order, so the user has to name them
    texts = 4,        // each document is a text or record, with no line to mark its start
    shows_spans = 8,  // as such, rather than as tags
    offsets = 16,     // spans are offsets into a text, and need not fit tokens
    json_records = 128,
  };

  Format format;
  std::string_view name;
  Names endings;
  MakeParser* parser = nullptr;
  MakeWriter* writer = nullptr;
  Names columns;                        // those that every file has, unless the user names others
  FindColumns* find_columns = nullptr;  // where each file has its own
  unsigned traits = 0;
  MakeReader* reader = nullptr;  // in place of a parser, where the input is not one file

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

const FormatInfo& info_of(Format format);
inline std::string_view name_of(Format format) { return info_of(format).name; }
std::optional<Format> parse_format(std::string_view name);
Names readable_formats();
Names writable_formats();

inline bool is_conllu(Format format) {
  return format == Format::conllu || format == Format::conllup;
}

inline bool has_positional_columns(Format format) {
  return info_of(format).has(FormatInfo::positional);
}

inline bool has_json_records(Format format) {
  return info_of(format).has(FormatInfo::json_records);
}

// By the file's ending, seen through ".gz". Nothing for ".txt", which may be text or columns.
std::optional<Format> format_of_path(std::string_view path);
// Also brat, for a folder or an ".ann" file.
std::optional<Format> format_of_input(const std::string& path);
// Also brat for a ".txt" file that has an ".ann" beside it.
std::optional<Format> format_of_gold(const std::string& path);
// Those of `files_below` that brat reads.
Names brat_files(const std::string& folder);
// As why_unreadable, but a folder of texts will do.
std::string why_unreadable_input(const std::string& path);

}  // namespace tagline::core

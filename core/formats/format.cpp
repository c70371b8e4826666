#include "core/formats/format.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

const std::vector<FormatInfo>& formats() {
  using enum FormatInfo::Trait;
  static const std::vector<FormatInfo> table{
      {Format::text, "text", {}, make_text_parser, nullptr, {"word"}, nullptr, raw | texts},
      {Format::lines,
       "lines",
       {},
       make_lines_parser,
       make_lines_writer,
       {"word"},
       nullptr,
       raw | texts},
      {Format::conll,
       "conll",
       {".conll", ".iob", ".iob2", ".bio", ".tsv"},
       make_conll_parser,
       make_conll_writer,
       {},
       nullptr,
       positional},
      {Format::conllu,
       "conllu",
       {".conllu"},
       make_conllu_parser,
       make_conllu_writer,
       {"word", "lemma", "pos", "xpos", "feats", "head", "deprel"}},
      {Format::jsonl,
       "jsonl",
       {".jsonl", ".ndjson"},
       make_json_parser,
       make_jsonl_writer,
       {},
       json_columns,
       texts | shows_spans | offsets | json_records},
      {Format::slash,
       "slash",
       {},
       make_slash_parser,
       make_lines_writer,
       {"word", "pos"},
       nullptr,
       positional},
      {Format::crfsuite,
       "crfsuite",
       {".crfsuite"},
       make_crfsuite_parser,
       make_crfsuite_writer,
       {"word", "label", "attributes"}},
      {Format::table, "table", {}, make_table_parser, nullptr, {"word"}, nullptr, positional},
      {Format::csv, "csv", {".csv"}, make_csv_parser, make_csv_writer, {}, csv_columns},
      {Format::conllup,
       "conllup",
       {".conllup", ".cupt"},
       make_conllu_parser,
       make_conllu_writer,
       {},
       conllup_columns},
      {Format::inline_spans, "inline", {}, nullptr, make_inline_writer, {}, nullptr, shows_spans},
      {Format::html,
       "html",
       {".html", ".htm"},
       nullptr,
       make_html_writer,
       {},
       nullptr,
       shows_spans},
      {Format::json,
       "json",
       {".json"},
       make_json_parser,
       make_jsonl_writer,
       {},
       json_columns,
       texts | shows_spans | offsets | json_records},
      {Format::label_studio,
       "label-studio",
       {},
       make_json_parser,
       make_label_studio_writer,
       {},
       json_columns,
       texts | shows_spans | offsets | json_records},
      {Format::brat,
       "brat",
       {},
       nullptr,
       make_brat_writer,
       {},
       brat_columns,
       texts | shows_spans | offsets,
       make_brat_reader},
      {Format::doccano,
       "doccano",
       {},
       make_json_parser,
       make_doccano_writer,
       {},
       json_columns,
       texts | shows_spans | offsets | json_records},
      {Format::redacted,
       "redacted",
       {},
       nullptr,
       make_redacted_writer,
       {},
       nullptr,
       shows_spans | offsets}};
  return table;
}

Names names_with(auto FormatInfo::*... functions) {
  Names names;
  for (const FormatInfo& info : formats()) {
    if (((info.*functions != nullptr) || ...)) names.emplace_back(info.name);
  }
  return names;
}

}  // namespace

const FormatInfo& info_of(Format format) {
  return *std::ranges::find(formats(), format, &FormatInfo::format);
}

std::optional<Format> parse_format(std::string_view name) {
  const auto found = std::ranges::find(formats(), name, &FormatInfo::name);
  return found != formats().end() ? std::optional(found->format) : std::nullopt;
}

Names readable_formats() { return names_with(&FormatInfo::parser, &FormatInfo::reader); }
Names writable_formats() { return names_with(&FormatInfo::writer); }

std::optional<Format> format_of_path(std::string_view path) {
  std::string name = ascii_lower(path);
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  const auto fits = [&](const std::string& ending) { return name.ends_with(ending); };
  for (const FormatInfo& info : formats()) {
    if (std::ranges::any_of(info.endings, fits)) return info.format;
  }
  return std::nullopt;
}

std::optional<Format> format_of_input(const std::string& path) {
  std::error_code missing;
  const bool is_brat =
      path.ends_with(".ann") || (path != "-" && std::filesystem::is_directory(path, missing));
  return is_brat ? Format::brat : format_of_path(path);
}

std::optional<Format> format_of_gold(const std::string& path) {
  std::error_code missing;
  const bool is_brat =
      path.ends_with(".txt") &&
      std::filesystem::exists(std::filesystem::path(path).replace_extension(".ann"), missing);
  return is_brat ? Format::brat : format_of_input(path);
}

Names brat_files(const std::string& folder) {
  Names names = files_below(folder);
  std::erase_if(names, [](const std::string& name) {
    return !name.ends_with(".txt") && !name.ends_with(".ann");
  });
  return names;
}

std::string why_unreadable_input(const std::string& path) {
  if (std::error_code missing; !std::filesystem::is_directory(path, missing))
    return why_unreadable(path);
  const bool has_texts = std::ranges::any_of(
      files_below(path), [](const std::string& name) { return name.ends_with(".txt"); });
  return has_texts ? "" : "is a folder, not a file, and has none of brat's .txt files";
}

}  // namespace tagline::core

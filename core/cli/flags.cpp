#include "core/cli/flags.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <utility>

#include "core/base/output_file.hpp"
#include "core/formats/usual_names.hpp"
#include "core/io/line_source.hpp"
#include "core/io/strings.hpp"

namespace tagline::cli {
namespace {

using core::Format;

Flag output_flag(std::string value, std::string help) {
  return {.name = "output",
          .value = std::move(value),
          .help = std::move(help),
          .letter = 'o',
          .why_refused = [](const std::string& path) -> std::string {
            if (!path.ends_with(".gz")) return "";
            return "tagline never packs what it writes; drop the '.gz', and run gzip afterwards";
          }};
}

// Other endings, such as .txt, .out and .pred, promise no format.
void refuse_foreign_ending(const Arguments& arguments) {
  constexpr std::string_view binary =
      ".xlsx .xlsm .xlsb .xls .ods .numbers .docx .doc .odt .pdf .parquet .arrow .feather .avro "
      ".orc .pkl .pickle .npy .npz .h5 .rds .sqlite .db .spacy .tagline .png .zip .tar .tgz .gz "
      ".bz2 .xz .zst .lz4 .7z ";
  constexpr std::string_view text = ".xml .xmi .tei .yaml .yml .toml .ann .md .tex .rtf .svg ";
  const std::string path = arguments.find("output").value_or("");
  const std::string ending = core::ascii_lower(std::filesystem::path(path).extension().native());
  const auto is_among = [&](std::string_view list) { return list.find(ending + ' ') != list.npos; };
  const bool is_foreign = is_among(binary) || (is_among(text) && !arguments.has("to"));
  if (ending.empty() || !is_foreign) return;
  throw core::Failure(
      "{}: tagline does not write {} files; end the name in .conll, .conllu, .jsonl, .json, .html "
      "or .csv, which spreadsheets open",
      path, ending);
}

// A flag's value, which messages will call by the flag's name.
core::Node from_flag(const std::string& flag, core::Node value) {
  value.place.source =
      std::make_shared<const core::Source>(core::Source{.name = "--" + flag, .has_lines = false});
  for (core::Node& item : value.items) item.place = value.place;
  return value;
}

}  // namespace

Flags with_common_flags(std::initializer_list<Flags> groups) {
  Flags flags;
  for (const Flags& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  flags.push_back({"threads", "N", "Use at most N threads (default: one for each core)"});
  flags.push_back({.name = "plugin-path",
                   .value = "PATH",
                   .help = "Also load the plugins in a folder, library or .py file; repeatable",
                   .repeats = true});
  flags.push_back(
      {.name = "quiet", .help = "Show no progress; only warnings and errors", .letter = 'q'});
  return flags;
}

Flag set_flag(const std::string& help, const std::string& value) {
  return {.name = "set", .value = value, .help = help + "; repeatable", .repeats = true};
}

Flag json_flag() { return {"json", "", "Print the result as JSON"}; }

Flag required_output_flag(std::string value, std::string help) {
  Flag flag = output_flag(std::move(value), std::move(help));
  flag.required = true;
  return flag;
}

Flags reading_flags() {
  return {{.name = "encoding",
           .value = "NAME",
           .help = "The input's encoding (default: UTF-8)",
           .why_refused = core::why_unknown_encoding},
          {"malformed", "ACTION", "What a row that cannot be read leads to", {"error", "skip"}}};
}

Flags input_flags() {
  Flags flags{
      {"from", "FORMAT", "The input's format (default: by its ending)", core::readable_formats()},
      {"columns", "NAMES", "The input's columns, as in word,_,ner; _ skips one"},
      {"header", "", "The input's first line is not data"},
      {"offsets", "UNIT", "What offsets in JSON count (default: as the spans show)",
       core::offset_unit_names()}};
  for (const Flag& flag : reading_flags()) flags.push_back(flag);
  return flags;
}

Flags output_flags() {
  return {output_flag("FILE", "Write to FILE, not standard output"),
          {"to", "FORMAT", "The output's format", core::writable_formats()},
          {"layers", "NAMES", "The layers and columns to write, as in word,pos,ner"},
          {"scheme", "NAME", "How spans are written as tags (default: iob2)",
           core::split(labels::scheme_names, '|')}};
}

Flags pipeline_flags() {
  Flags flags{{.name = "train",
               .value = "FILE",
               .help = "Learn from FILE, in place of all the pipeline's data 'main'; repeatable",
               .repeats = true},
              {.name = "dev",
               .value = "FILE",
               .help = "With --train: the file to tune on; repeatable",
               .repeats = true},
              {.name = "test",
               .value = "FILE",
               .help = "With --train: the file that eval will score; repeatable",
               .repeats = true},
              {"language", "CODE", "The text's language, such as en or hi"}};
  for (const Flag& flag : input_flags()) flags.push_back(flag);
  flags.push_back(set_flag());
  return flags;
}

std::vector<core::Override> overrides_of(const Arguments& arguments) try {
  return core::transformed(arguments.all("set"), core::parse_override);
} catch (const core::Failure& failure) {
  throw UsageError(failure.what());
}

Session::Session(const Arguments& arguments)
    : WithConsole{Console(arguments.has("quiet"))},
      core::Session(arguments.number("threads", 1).value_or(0), console.listener(),
                    arguments.all("plugin-path"), overrides_of(arguments), arguments.provider()) {}

PipelineSession::PipelineSession(const Arguments& arguments, const Names& other_flags)
    : Session(arguments) {
  using core::Node;
  if (const auto code = arguments.find("language")) {
    overrides.insert(overrides.begin(), {{"language"}, from_flag("language", Node::scalar(*code))});
  }
  Node data = from_flag("train", Node::map());
  for (const char* split : {"train", "dev", "test"}) {
    if (!arguments.has(split)) continue;
    if (!arguments.has("train")) {
      throw UsageError(
          "--{0} needs --train; to change one split alone, use --set data.main.{0}=FILE", split);
    }
    data.set(split, from_flag(split, Node::list(arguments.all(split))));
  }
  for (const std::string flag : {"from", "encoding", "malformed", "offsets"}) {
    if (const auto value = arguments.find(flag); value && !core::contains(other_flags, flag)) {
      data.set(flag == "from" ? "format" : flag, from_flag(flag, Node::scalar(*value)));
    }
  }
  if (const auto names = arguments.list("columns")) {
    data.set("columns", from_flag("columns", Node::list(*names)));
  }
  if (arguments.has("header")) data.set("header", Node::scalar("true"));
  if (!data.items.empty()) main_data = std::move(data);
}

void refuse_to_replace(const Arguments& arguments, const std::string& input) {
  const std::string output = arguments.find("output").value_or("-");
  std::error_code missing;
  if (output != "-" && std::filesystem::is_regular_file(output, missing) &&
      std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, output, missing)) {
    throw core::Failure("{}: is also the input, and would be lost; give --output another name",
                        output);
  }
}

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::optional<Format> format_flag(const Arguments& arguments, std::string_view flag) {
  return core::parse_format(arguments.find(flag).value_or(""));
}

core::ReadOptions read_options(const Arguments& arguments, const std::string& path) {
  const Format unmarked = arguments.has("columns") ? Format::conll : Format::text;
  core::ReadOptions options{
      .format =
          format_flag(arguments, "from").value_or(core::format_of_input(path).value_or(unmarked)),
      .columns = arguments.list("columns").value_or(Names{}),
      .encoding = arguments.find("encoding").value_or("UTF-8"),
      .skip_malformed = arguments.find("malformed") == "skip",
      .has_header = arguments.has("header"),
      .offsets = core::parse_offset_unit(arguments.find("offsets").value_or(""))};
  if (!core::contains(core::readable_formats(), name_of(options.format))) options.format = unmarked;
  if (const auto column = arguments.find("text-column")) {
    if (arguments.has("columns")) throw UsageError("give --text-column or --columns, not both");
    const Format named =
        format_flag(arguments, "from")
            .value_or(options.format == Format::conll || options.format == Format::text
                          ? Format::csv
                          : options.format);
    if (named != Format::csv)
      throw UsageError("--text-column is for csv, but {} is {}", input_name(path), name_of(named));
    options.format = Format::csv;
    options.text_column = *column;
  } else if (options.format == Format::csv) {
    options.layout = options.columns;
    std::erase_if(options.columns, core::names_sentences);
    std::erase_if(options.columns, core::names_documents);
  }
  if (!core::has_positional_columns(options.format)) {
    std::erase(options.columns, "word");
    std::erase(options.columns, "_");
  } else if (arguments.has("columns") && !core::contains(options.columns, "word")) {
    throw UsageError("--columns must name one column 'word', as in word,pos");
  }
  return options;
}

core::WriteOptions write_options(const Arguments& arguments, Format input) {
  refuse_foreign_ending(arguments);
  // A model, an archive or a spreadsheet has NULs, and no output has.
  core::refuse_to_destroy(arguments.find("output").value_or("-"), "UTF-8 text",
                          [](std::string_view bytes) { return bytes.find('\0') == bytes.npos; });
  const bool is_terminal = !arguments.has("output") && isatty(STDOUT_FILENO) != 0;
  const bool is_raw = input == Format::text || input == Format::lines;
  Format format = is_raw && is_terminal ? Format::inline_spans : Format::conll;
  if (is_conllu(input) || input == Format::csv || has_json_records(input)) format = input;
  if (input == Format::brat) format = Format::jsonl;
  format = core::format_of_path(arguments.find("output").value_or("")).value_or(format);
  if (arguments.has("text-column") && format == Format::conll) format = Format::csv;  // .tsv
  const char* no_colour = std::getenv("NO_COLOR");
  return {.format = format_flag(arguments, "to").value_or(format),
          .scheme = *labels::parse_scheme(arguments.find("scheme").value_or("iob2")),
          .colour = is_terminal && (no_colour == nullptr || *no_colour == '\0')};
}

}  // namespace tagline::cli

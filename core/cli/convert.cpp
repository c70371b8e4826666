#include <filesystem>

#include "core/api/convert_file.hpp"
#include "core/cli/flags.hpp"

namespace tagline::cli {
namespace {

using core::Format;

core::ReadOptions source_options(const Arguments& arguments, const std::string& path) {
  core::ReadOptions input = read_options(arguments, path);
  // What a column's labels mean is judged on the first batch, so that takes in a whole corpus.
  input.batch_tokens = 1 << 22;
  input.fills_batches = !info_of(input.format).has(core::FormatInfo::raw);
  if (arguments.has("columns")) return input;
  const bool is_unseen = path == "-" && !arguments.has("layers") &&
                         (input.format == Format::csv || input.format == Format::conllup);
  if (input.format == Format::conll || input.format == Format::table || is_unseen) {
    throw UsageError("--columns is missing: name the columns of {}, as in word,pos,ner",
                     input_name(path));
  }
  if (input.format == Format::text && arguments.has("scheme")) {
    throw UsageError("--scheme needs tags, but {} is read as raw text; name its --columns",
                     input_name(path));
  }
  if (input.format == Format::slash) {
    input.columns = {"word", "pos"};
  } else {
    input.columns =
        arguments.has("layers") ? *arguments.list("layers") : core::own_columns(path, input);
    input.columns_are_sampled = !arguments.has("layers") && std::filesystem::is_regular_file(path);
    std::erase(input.columns, "word");
  }
  return input;
}

void say_what_is_not_read(const Arguments& arguments, const std::string& path,
                          const core::ReadOptions& input, const core::Context& context) {
  if (has_json_records(input.format) && input.columns.empty() &&
      !std::filesystem::is_regular_file(path)) {
    context.warn("labels and spans in a pipe of JSONL are read only if --columns names them");
  }
  if (input.format == Format::text && !arguments.has("from")) {
    context.note(fmt::format("{} is read as raw text; if it has columns, name them with --columns",
                             input_name(path)));
  }
}

void convert(const Arguments& arguments) {
  const Session session(arguments);
  const std::string path = arguments.input_path();
  refuse_to_replace(arguments, path);
  if (const auto model = arguments.find("output"); model && model->ends_with(".tagline")) {
    session.check_model_output(*model);
    session.open(path).save(*model);
    return;
  }
  core::ReadOptions input = source_options(arguments, path);
  say_what_is_not_read(arguments, path, input, session.context);
  const core::WriteOptions output = write_options(arguments, input.format);
  if (!is_conllu(output.format) && !arguments.has("columns") && !arguments.has("layers")) {
    for (const auto& name : core::filled_columns(path, input)) {
      if (!core::contains(input.columns, name)) input.columns.push_back(name);
    }
  }
  // Tags stay as they are unless the output shows spans or a scheme is asked for.
  const bool wants_spans =
      arguments.has("scheme") || info_of(output.format).has(core::FormatInfo::shows_spans);
  core::convert_file(
      {path, input, arguments.find("output").value_or("-"), output, arguments.list("layers"),
       arguments.find("language").value_or("und"), wants_spans},
      session.plugins, session.context);
}

}  // namespace

Command convert_command() {
  const Flag language{"language", "CODE", "The language of raw text, for tokenizing it"};
  return {"convert",
          {"[FILE]"},
          "Rewrite data in another format or span scheme, or another tool's model as ours",
          with_common_flags({input_flags(), output_flags(), {language}}),
          {"tagline convert train.txt --columns word,pos,ner --scheme bilou",
           "tagline convert export.jsonl --language en --to conll",
           "tagline convert model.crfsuite -o model.tagline"},
          convert};
}

}  // namespace tagline::cli

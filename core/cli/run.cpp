// The commands that label files: run, and select.
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/cli/flags.hpp"
#include "core/pipeline/paths.hpp"

namespace tagline::cli {
namespace {

// All that both take from their arguments.
struct Job {
  core::Model model;
  std::vector<core::InputFile> inputs;
  Names layers;
  core::WriteOptions options;
  std::string output;
};

std::vector<core::InputFile> input_files(const Arguments& arguments) {
  Names paths(arguments.operands().begin() + 1, arguments.operands().end());
  if (paths.empty()) paths.emplace_back("-");
  std::vector<core::InputFile> inputs;
  for (const auto& path : paths) {
    const std::string why = path == "-" ? "" : core::why_unreadable_input(path);
    if (!why.empty()) throw core::Failure("{}: {}", path, why);
    refuse_to_replace(arguments, path);
    inputs.push_back({path, read_options(arguments, path)});
  }
  return inputs;
}

Job prepare_job(const Arguments& arguments, Session& session) {
  const std::string output = arguments.find("output").value_or("-");
  std::vector<core::InputFile> inputs = input_files(arguments);
  if (std::error_code missing;
      std::filesystem::equivalent(arguments.operands()[0], output, missing)) {
    throw UsageError("--output would replace the model; give it another name");
  }
  core::Model model = session.open(arguments.operands()[0], arguments.number("nbest", 1));
  if (std::error_code missing; std::filesystem::is_regular_file(output, missing)) {
    core::Node settings = model.located(model.pipeline().resolved(), session.plugins);
    core::for_each_path(settings, session.plugins, [&](const core::Node& file) {
      if (!file.text.starts_with('/') || !std::filesystem::equivalent(file.text, output, missing))
        return;
      throw core::Failure(
          "{}: is a file of this model's pipeline, and would be lost; give --output another name",
          output);
    });
  }
  for (auto& [path, input] : inputs) {
    if (arguments.has("from") || input.format != core::Format::text) continue;
    input.format = core::format_of_plain_text(model.pipeline(), session.context);
    input.needs_tabs = true;
    // Each file is then one document, with its name.
    if (format_flag(arguments, "to") == core::Format::brat && input.format == core::Format::text &&
        std::filesystem::is_regular_file(path))
      input.format = core::Format::brat;
  }

  const Names ranked = core::ranked_layers(model.pipeline());
  Names layers = core::default_layers(model.pipeline(), inputs[0].options);
  if (arguments.has("nbest")) layers.insert(layers.end(), ranked.begin(), ranked.end());
  layers = arguments.list("layers").value_or(layers);
  core::WriteOptions options = write_options(arguments, inputs[0].options.format);
  // The default on a terminal has no room for a ranked list of labels.
  if (options.format == core::Format::inline_spans && !arguments.has("to") &&
      std::ranges::find_first_of(layers, ranked) != layers.end()) {
    options.format = core::Format::conll;
  }
  if (output == "-" && isatty(STDOUT_FILENO) != 0) session.console.hide_progress();
  return {std::move(model), inputs, layers, options, output};
}

void run(const Arguments& arguments) {
  Session session(arguments);
  auto [model, inputs, layers, options, output] = prepare_job(arguments, session);
  options.hides_mentions = !arguments.has("keep-mentions");
  if (!options.hides_mentions && options.format != core::Format::redacted)
    throw UsageError("--keep-mentions needs --to redacted");
  core::label_files(model.pipeline(), inputs, layers, options, output, session.context);
}

void select_sentences(const Arguments& arguments) {
  Session session(arguments);
  const std::uint32_t count = *arguments.number("count", 1);
  const auto [model, inputs, layers, options, output] = prepare_job(arguments, session);
  core::select_from_files(model, inputs, layers, count, options, output, session.context);
}

Flag text_column_flag() {
  return {"text-column", "NAME", "The input is a table, with a text in this column of each row"};
}

}  // namespace

Command run_command() {
  const Flag nbest{"nbest", "N", "Also give the N best answers, ranked"};
  const Flag mentions{"keep-mentions", "",
                      "With --to redacted: hide only the spans found, not their other mentions"};
  return {"run",
          {"MODEL", "[FILE...]"},
          "Label files or standard input",
          with_common_flags(
              {input_flags(), {text_column_flag()}, output_flags(), {nbest, mentions, set_flag()}}),
          {"echo 'Maria Okafor flew to Lisbon.' | tagline run starter.tagline --to inline",
           "tagline run starter.tagline news.txt -o news.html",
           "tagline run starter.tagline table.csv --text-column body -o labelled.csv",
           "tagline run chunk.tagline test.txt --columns word,pos --layers word,chunk"},
          run};
}

Command select_command() {
  const Flag count{.name = "count",
                   .value = "N",
                   .help = "How many sentences to choose",
                   .letter = 'n',
                   .required = true};
  return {"select",
          {"MODEL", "[FILE...]"},
          "Choose the sentences most worth annotating, with the model's guesses",
          with_common_flags(
              {{count}, input_flags(), {text_column_flag()}, output_flags(), {set_flag()}}),
          {"tagline select my.tagline news.txt -n 200 --to label-studio -o tasks.json",
           "zcat crawl.txt.gz | tagline select my.tagline -n 200 --to doccano -o next.jsonl"},
          select_sentences};
}

}  // namespace tagline::cli

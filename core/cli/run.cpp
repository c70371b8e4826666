#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/cli/flags.hpp"
#include "core/model/model.hpp"
#include "core/pipeline/labeller.hpp"
#include "core/pipeline/stream.hpp"

namespace tagline::cli {
namespace {

using core::Format;
using core::Pipeline;

// `--nbest N` sets the option of that name wherever a stage has it, unless the list is for another
// stage, whose answers would then change.
core::Model open_model(const Arguments& arguments, const Session& session) {
  const auto open = [&](const std::vector<core::Override>& overrides) {
    return core::Model::open(arguments.operands()[0], overrides, session.plugins, session.context);
  };
  core::Model model = open(session.overrides);
  const auto count = arguments.number("nbest", 1);
  if (!count) return model;
  auto overrides = session.overrides;
  for (const core::PipelineStage& stage : model.pipeline().stages()) {
    if (stage.hosted->setup().options.find("nbest") == nullptr) continue;
    if (model.pipeline().wiring().is_read(stage.name() + ".nbest")) continue;
    overrides.push_back(
        core::parse_override(fmt::format("stages.{}.nbest={}", stage.name(), *count)));
  }
  if (overrides.size() == session.overrides.size()) {
    throw core::Failure("--nbest: no stage of this model ranks its answers");
  }
  return open(overrides);
}

// Column files are taken to hold the pipeline's inputs, in order, unless `--columns` says
// otherwise.
core::ReadOptions input_options(const Arguments& arguments, const std::string& path,
                                const Pipeline& pipeline) {
  core::ReadOptions options = read_options(arguments, path);
  options.inputs = pipeline.inputs();
  if (!arguments.has("columns") && core::has_positional_columns(options.format)) {
    options.columns = pipeline.inputs();
    if (!core::contains(options.columns, "word")) {
      options.columns.insert(options.columns.begin(), "word");
    }
  }
  return options;
}

Names default_layers(const Arguments& arguments, const Pipeline& pipeline,
                     const core::ReadOptions& input) {
  const Names results = pipeline.results();
  Names names;
  const auto add = [&](const std::string& name) {
    if (name != "_" && !core::contains(names, name)) names.push_back(name);
  };
  if (input.format != Format::crfsuite) add("word");
  for (const auto& column : input.columns) {
    const auto* layer = pipeline.wiring().find(column);
    if (layer == nullptr || !layer->stage) add(column);
  }
  for (const auto& result : results) add(result);
  if (!arguments.has("nbest")) return names;
  for (const core::Target& target : pipeline.targets()) {
    // A layer of values is itself a ranked list.
    const auto* ranked = pipeline.wiring().find(target.layer + ".nbest");
    if (ranked != nullptr && ranked->kinds != TAGLINE_VALUES) add(target.layer + ".nbest");
  }
  return names;
}

// Adds to `input` the columns that `layers` need of it.
void ask_for_columns(const Pipeline& pipeline, const Names& layers, const std::string& path,
                     core::ReadOptions& input) {
  core::Wants wants;
  for (const auto& name : layers) wants[name] = TAGLINE_WANT_SYMBOLS;
  const bool is_positional = core::has_positional_columns(input.format);
  const bool is_raw = input.format == Format::text || input.format == Format::lines;
  for (const auto& column : core::inputs_for(pipeline, wants)) {
    if (core::contains(input.columns, column) && !is_raw) continue;
    if (is_positional || is_raw) {
      throw core::Failure(
          "{}: the model needs the input column '{}'; give it a column file, with --columns {}",
          input_name(path), column, core::join(pipeline.inputs(), ","));
    }
    input.columns.push_back(column);
  }
  for (const auto& name : layers) {
    if (pipeline.wiring().find(name) != nullptr || core::contains(input.columns, name)) continue;
    Names known =
        is_positional || is_raw || path == "-" ? input.columns : core::own_columns(path, input);
    if (core::contains(known, name) || (path == "-" && !is_positional && !is_raw)) {
      input.columns.push_back(name);
      continue;
    }
    for (const auto& layer : pipeline.wiring().layers()) known.push_back(layer);
    throw UsageError("--layers: there is no layer or column '{}'{}", name,
                     core::suggest(name, known));
  }
}

core::ShownLayer shown_layer(const Pipeline& pipeline, const std::string& name, Format input) {
  const auto* layer = pipeline.wiring().find(name);
  if (layer == nullptr || !layer->stage) return shown_column(name, input);
  return {name, static_cast<Kind>(layer->kinds)};
}

core::WriteOptions output_options(const Arguments& arguments, const Pipeline& pipeline,
                                  const Names& layers, Format input) {
  core::WriteOptions output = write_options(arguments, input);
  for (const auto& name : layers) output.layers.push_back(shown_layer(pipeline, name, input));
  for (const core::Target& target : pipeline.targets()) {
    const std::string ranked = target.layer + ".nbest";
    if (!core::contains(layers, ranked)) continue;
    if (target.is_intermediate) output.ranked_tags.push_back(ranked);
    // The default on a terminal has no room for a ranked list of labels.
    if (output.format == Format::inline_spans && !arguments.has("to"))
      output.format = Format::conll;
  }
  return output;
}

void run(const Arguments& arguments) {
  Session session(arguments);
  Names paths(arguments.operands().begin() + 1, arguments.operands().end());
  if (paths.empty()) paths.emplace_back("-");
  for (const auto& path : paths) {
    const std::string why = path == "-" ? "" : core::why_unreadable(path);
    if (!why.empty()) throw core::Failure("{}: {}", path, why);
  }
  if (std::error_code missing; std::filesystem::equivalent(
          arguments.operands()[0], arguments.find("output").value_or(""), missing)) {
    throw UsageError("--output would replace the model; give it another name");
  }
  const core::Model model = open_model(arguments, session);
  const Pipeline& pipeline = model.pipeline();

  std::vector<core::ReadOptions> inputs;
  for (const auto& path : paths) inputs.push_back(input_options(arguments, path, pipeline));
  const Names layers =
      arguments.list("layers").value_or(default_layers(arguments, pipeline, inputs[0]));
  for (std::size_t i = 0; i < paths.size(); ++i)
    ask_for_columns(pipeline, layers, paths[i], inputs[i]);

  const core::WriteOptions output = output_options(arguments, pipeline, layers, inputs[0].format);
  const auto writer = core::make_writer(output, session.context.warner());
  core::Wants wants;
  for (const auto& name : layers) {
    wants[name] = writer->shows_scores() ? TAGLINE_WANT_SCORES : TAGLINE_WANT_SYMBOLS;
  }
  const core::Labeller labeller(pipeline, wants, session.context);

  if (!arguments.has("output") && isatty(STDOUT_FILENO) != 0) session.console.hide_progress();
  core::OutputFile file(arguments.find("output").value_or("-"));
  file.write(writer->header());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    core::stream(
        *core::open_reader(paths[i], inputs[i], session.context.warner()),
        [&](core::Documents& documents) { return labeller.label(documents); }, *writer,
        output.layers, [&](std::string_view bytes) { file.write(bytes); }, session.context);
  }
  file.write(writer->footer());
  file.commit();
}

}  // namespace

Command run_command() {
  const Flag nbest{"nbest", "N", "Also give the N best answers, ranked"};
  return {"run",
          {"MODEL", "[FILE...]"},
          "Label files or standard input",
          with_common_flags({input_flags(), output_flags(), {nbest, set_flag()}}),
          {"echo 'Maria Okafor flew to Lisbon.' | tagline run starter.tagline --to inline",
           "tagline run starter.tagline news.txt -o news.html",
           "tagline run chunk.tagline test.txt --columns word,pos --layers word,chunk"},
          run};
}

}  // namespace tagline::cli

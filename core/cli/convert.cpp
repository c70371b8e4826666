#include <algorithm>
#include <filesystem>
#include <tagline/labels/spans.hpp>

#include "core/cli/flags.hpp"
#include "core/data/dataset.hpp"
#include "core/data/label_columns.hpp"

namespace tagline::cli {
namespace {

using core::Format;

std::unique_ptr<core::HostedStage> default_tokenizer(const std::string& language,
                                                     const Session& session) {
  for (const auto& name : session.plugins.names()) {
    const core::Plugin& plugin = *session.plugins.find(name);
    if (plugin.tokenizer() == nullptr || !plugin.is_default()) continue;
    const core::Node options = core::resolve_options(plugin, core::Node::map());
    return std::make_unique<core::HostedStage>(
        plugin, core::StageSetup{"word", {}, options, language}, session.context);
  }
  return nullptr;
}

core::LayerPtr decode_spans(const core::LayerPtr& column, const core::Documents& documents,
                            const core::Context& context) {
  const Layer layer = column->get();
  const labels::TagSet tag_set(layer);
  core::LayerData data{.kind = Kind::spans};
  for (const auto& type : tag_set.types()) data.dictionary.intern(type);
  labels::SpanReader reader(layer, tag_set);
  for (const auto sentence : layer.view().sequences()) {
    const Indices units = layer.view().sequence(sentence);
    for (const labels::Span span : reader.read(sentence)) {
      data.symbols.push_back(span.type);
      data.ranges.push_back({units.first() + span.begin, units.first() + span.end});
    }
    data.end_row();
  }
  std::vector<bool> seen(layer.dictionary().size());
  for (const auto token : layer.view().units()) {
    const Symbol label = layer.label(token);
    const bool is_lost = tag_set.is_stray(label) || layer.text(token) == labels::unknown_label;
    if (is_lost && !seen[label]) {
      context.warn(fmt::format("{}:{}: the label '{}' is no span tag, and is written as O",
                               documents.source, documents.line_of(token), layer.text(token)));
    }
    seen[label] = true;
  }
  return core::seal(std::move(data), column->view());
}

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

// Tags stay as they are unless the output shows spans or a scheme is asked for.
bool wants_spans(const Arguments& arguments, Format output) {
  return arguments.has("scheme") || info_of(output).has(core::FormatInfo::shows_spans);
}

std::vector<core::ShownLayer> layers_to_show(const Arguments& arguments,
                                             const core::ReadOptions& input, Format output,
                                             const core::LayerSet& columns) {
  Names names = input.columns;
  std::erase(names, "_");
  if (!core::contains(names, "word")) names.insert(names.begin(), "word");
  std::vector<core::ShownLayer> shown;
  for (const auto& name : arguments.list("layers").value_or(names)) {
    if (!core::contains(names, name)) {
      throw UsageError("--layers: there is no column '{}'{}", name, core::suggest(name, names));
    }
    core::ShownLayer& layer = shown.emplace_back(shown_column(name, input.format));
    const core::LayerPtr column = columns.find(name);
    const bool may_be_tags =
        column && layer.kind == Kind::labels && name != "word" && name != "lemma";
    if (wants_spans(arguments, output) && may_be_tags && labels::TagSet(column->get()).has_spans())
      layer.kind = Kind::spans;
  }
  return shown;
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
  core::WriteOptions output = write_options(arguments, input.format);
  if (!is_conllu(output.format) && !arguments.has("columns") && !arguments.has("layers")) {
    for (const auto& name : core::filled_columns(path, input)) {
      if (!core::contains(input.columns, name)) input.columns.push_back(name);
    }
  }
  const auto reader = core::open_reader(path, input, session.context.warner());
  core::OutputFile file(arguments.find("output").value_or("-"));
  if (output.format == Format::inline_spans) file.allow_controls();

  std::unique_ptr<core::HostedStage> tokenizer;
  core::StageScratch scratch;
  std::unique_ptr<core::Writer> writer;
  std::optional<core::BatchJoiner> emit;
  const auto begin_writing = [&](const core::LayerSet& columns) {
    output.layers = layers_to_show(arguments, input, output.format, columns);
    writer = core::make_writer(output, session.context.warner());
    file.write(writer->header());
    emit.emplace(*writer, [&](std::string_view bytes) { file.write(bytes); });
  };
  const auto rewrite = [&](core::Documents& documents) {
    if (documents.is_raw && !tokenizer) {
      tokenizer = default_tokenizer(arguments.find("language").value_or("und"), session);
    }
    core::LayerSet columns =
        core::take_columns(documents, tokenizer.get(), scratch, session.context);
    if (!writer) core::check_words(columns, documents);
    if (const auto entities = columns.find("ner");
        entities && wants_spans(arguments, output.format)) {
      columns.layers["ner"] = core::respell_tags(entities, true);
    }
    if (!writer) begin_writing(columns);
    std::vector<Layer> layers;
    for (const core::ShownLayer& shown : output.layers) {
      core::LayerPtr& column = columns.layers[shown.name];
      if (!column) throw core::Failure("{}: has no column '{}'", documents.source, shown.name);
      if (shown.kind == Kind::spans) column = decode_spans(column, documents, session.context);
      layers.push_back(column->get());
    }
    emit->write(documents, layers);
  };
  while (auto documents = reader->next()) {
    core::blaming_longest(*documents, [&] { rewrite(*documents); });
  }
  if (!writer) begin_writing({});
  file.write(writer->footer());
  file.commit();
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

#include "core/api/label_files.hpp"

#include <algorithm>
#include <atomic>

#include "core/batch/span_tags.hpp"
#include "core/formats/write/output.hpp"
#include "core/host/words.hpp"
#include "core/io/limits.hpp"
#include "core/pipeline/conventions.hpp"
#include "core/pipeline/labeller.hpp"
#include "core/pipeline/stream.hpp"
#include "core/review/selection.hpp"

namespace tagline::core {

void ask_for_columns(const Pipeline& pipeline, const Names& layers, const std::string& path,
                     ReadOptions& input) {
  Wants wants;
  for (const auto& name : layers) wants[name] = TAGLINE_WANT_SYMBOLS;
  const bool is_positional = has_positional_columns(input.format);
  if (is_positional && input.columns.empty()) {
    input.columns = pipeline.inputs();
    if (!contains(input.columns, "word")) input.columns.insert(input.columns.begin(), "word");
  }
  input.inputs = pipeline.inputs();
  input.keeps_every_record = true;
  const bool is_raw = is_raw_text(input);
  for (const auto& column : inputs_for(pipeline, wants)) {
    if (contains(input.columns, column) && !is_raw) continue;
    if (is_positional || is_raw) {
      throw Failure(
          "{}: the model needs the input column '{}'; give it a column file, with --columns {}",
          path == "-" ? "standard input" : path, column, join(pipeline.inputs(), ","));
    }
    input.columns.push_back(column);
  }
  for (const auto& name : layers) {
    if (pipeline.wiring().find(name) != nullptr || contains(input.columns, name)) continue;
    Names known = is_positional || is_raw || path == "-" ? input.columns : own_columns(path, input);
    if (contains(known, name) || (path == "-" && !is_positional && !is_raw)) {
      input.columns.push_back(name);
      continue;
    }
    for (const auto& layer : pipeline.wiring().layers()) known.push_back(layer);
    throw UsageError("--layers: there is no layer or column '{}'{}", name, suggest(name, known));
  }
}

ShownLayer shown_column(const std::string& name, Format input) {
  if (input == Format::table && name != "word") return {name, Kind::values};
  const bool is_attributes = input == Format::crfsuite && name == "attributes";
  return {name, is_attributes ? Kind::attributes : Kind::labels};
}

ShownLayer shown_layer(const Pipeline& pipeline, const std::string& name, Format input) {
  const auto* layer = pipeline.wiring().find(name);
  if (layer == nullptr || !layer->stage) return shown_column(name, input);
  return {name, static_cast<Kind>(layer->kinds & ~TAGLINE_DENSE)};
}

Wants wants_of(const std::vector<ShownLayer>& shown, bool scores) {
  Wants wants;
  for (const auto& layer : shown) {
    wants[layer.name] = scores ? TAGLINE_WANT_SCORES : TAGLINE_WANT_SYMBOLS;
  }
  return wants;
}

Format format_of_plain_text(const Pipeline& pipeline, const Context& context) {
  // Such a model would take a whole file for one address or one name.
  const HostedStage* tokenizer = pipeline.tokenizer();
  if (tokenizer != nullptr && sequence_end_of(*tokenizer, context) == SequenceEnd::text) {
    return Format::lines;
  }
  // Only feature files hold this input, and they have no usual ending.
  return contains(pipeline.inputs(), "attributes") ? Format::crfsuite : Format::text;
}

Names ranked_layers(const Pipeline& pipeline) {
  Names names;
  const std::vector<Target> targets = pipeline.targets();
  for (const std::size_t index : pipeline.wiring().order()) {
    const PipelineStage& stage = pipeline.stages()[index];
    const bool is_target = std::ranges::count(targets, stage.name(), &Target::layer) > 0;
    const auto* ranked = pipeline.wiring().find(nbest_of(stage.name()));
    // A layer of values is itself a ranked list.
    if (ranked == nullptr || ranked->kinds == TAGLINE_VALUES) continue;
    if (is_target || (stage.frozen && !stage.is_private())) names.push_back(nbest_of(stage.name()));
  }
  return names;
}

Names default_layers(const Pipeline& pipeline, const ReadOptions& input) {
  Names names;
  const auto add = [&](const std::string& name) {
    if (name != "_" && !contains(names, name)) names.push_back(name);
  };
  if (input.format != Format::crfsuite) add("word");
  const bool holds_inputs = input.columns.empty() && has_positional_columns(input.format);
  for (const auto& column : holds_inputs ? pipeline.inputs() : input.columns) {
    const auto* layer = pipeline.wiring().find(column);
    if (layer == nullptr || !layer->stage) add(column);
  }
  for (const auto& result : pipeline.results()) add(result);
  return names;
}

void show_layers(const Pipeline& pipeline, const Names& layers, Format input,
                 WriteOptions& output) {
  for (const auto& name : layers) {
    output.layers.push_back(shown_layer(pipeline, name, input));
    const auto* layer = pipeline.wiring().find(name);
    if (layer != nullptr && layer->stage) output.predicted.push_back(name);
  }
  for (const PipelineStage& stage : pipeline.stages()) {
    if (pipeline.is_restated(stage.name())) output.ranked_tags.push_back(nbest_of(stage.name()));
  }
}

namespace {

// For output that is the input, but for a part.
void keep_verbatim(std::vector<InputFile>& inputs, WriteOptions& output) {
  const bool is_table = !inputs[0].options.text_column.empty();
  output.extends_table = is_table && output.format == Format::csv;
  if (!output.extends_table && output.format != Format::redacted) return;
  if (is_table && inputs.size() > 1)
    throw UsageError("a table is written back with its header, so give one at a time");
  for (auto& [path, options] : inputs) {
    if (!is_raw_text(options)) continue;
    options.keeps_verbatim = true;
    output.encoding = options.encoding;
    if (options.format != Format::text || !output.hides_mentions) continue;
    options.batch_tokens = limits::redacted_text_tokens;
    options.fills_batches = true;
  }
}

}  // namespace

void label_files(const Pipeline& pipeline, std::vector<InputFile> inputs, const Names& layers,
                 WriteOptions output, const std::string& path, const Context& context) {
  for (InputFile& input : inputs) ask_for_columns(pipeline, layers, input.path, input.options);
  show_layers(pipeline, layers, inputs[0].options.format, output);
  keep_verbatim(inputs, output);
  const auto writer = make_writer(output, context.warner());
  const Labeller labeller(pipeline, wants_of(output.layers, writer->shows_scores()), context);

  Output file(path, output.format, output.encoding);
  file.write(writer->header());
  BatchJoiner emit(*writer, [&](std::string_view bytes) { file.write(bytes); });
  std::atomic<std::uint64_t> count = 0;  // documents are numbered through all the files
  for (const InputFile& input : inputs) {
    const auto label = [&, before = count.load()](Documents& documents) {
      documents.documents_before += before;
      count += documents.document_count();
      LayerSet labelled = labeller.label(documents);
      for (const auto& name : layers) {
        if (!has_inner_spans(labelled.find(name))) continue;
        throw Failure(
            "{}: the column '{}' has spans that overlap, and would pass through as tags; leave it "
            "out of --layers",
            documents.source, name);
      }
      return labelled;
    };
    writer->begin_file(&input == &inputs.back());
    stream(*open_reader(input.path, input.options, context.warner()), label, output.layers, emit,
           context);
  }
  file.write(writer->footer());
  file.commit();
}

void select_from_files(const Model& model, std::vector<InputFile> inputs, const Names& layers,
                       std::uint32_t count, WriteOptions output, const std::string& path,
                       const Context& context) {
  for (InputFile& input : inputs)
    ask_for_columns(model.pipeline(), layers, input.path, input.options);
  show_layers(model.pipeline(), layers, inputs[0].options.format, output);
  const auto writer = make_writer(output, context.warner());
  Output file(path, output.format);
  Selection selection(model, layers, count, context);
  std::vector<LayerSet> slots(slot_count(context));
  for (auto& [name, options] : inputs) {
    options.fills_batches = true;
    for_each_batch(
        *open_reader(name, options, context.warner()), "selecting", context,
        [&](std::size_t slot, Documents& documents) { slots[slot] = selection.label(documents); },
        [&](std::size_t slot, Documents& documents) { selection.add(documents, slots[slot]); });
  }

  const auto [documents, chosen] = selection.take();
  std::string bytes = writer->header();
  writer->begin_file(true);
  if (documents.document_count() > 0)
    write_layers(*writer, output.layers, documents, chosen, bytes);
  file.write(bytes + writer->footer());
  file.commit();
  const auto summary = fmt::format("{} sentences, of {} tokens", documents.document_count(),
                                   documents.tokens.size());
  if (documents.document_count() == count) return context.note("selected " + summary);
  context.warn(fmt::format("selected only {}; the rest are copies, or were learnt from", summary));
}

}  // namespace tagline::core

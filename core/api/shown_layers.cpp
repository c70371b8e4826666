#include "core/api/shown_layers.hpp"

#include <algorithm>

#include "core/host/words.hpp"
#include "core/pipeline/conventions.hpp"

namespace tagline::core {

void ask_for_columns(const Pipeline& pipeline, const Names& layers, const std::string& path,
                     ReadOptions& input) {
  const Wants wants = wants_of_layers(layers);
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

}  // namespace tagline::core

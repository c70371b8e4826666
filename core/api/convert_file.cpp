#include "core/api/convert_file.hpp"

#include <algorithm>
#include <tagline/labels/spans.hpp>

#include "core/api/shown_layers.hpp"
#include "core/batch/span_tags.hpp"
#include "core/data/dataset.hpp"
#include "core/data/label_columns.hpp"
#include "core/formats/offset_spans.hpp"
#include "core/formats/write/output.hpp"

namespace tagline::core {
namespace {

std::unique_ptr<HostedStage> default_tokenizer(const std::string& language, const Plugins& plugins,
                                               const Context& context) {
  const Plugin* plugin = plugins.find_default([](const Plugin& each) { return each.tokenizer(); });
  if (plugin == nullptr) return nullptr;
  return std::make_unique<HostedStage>(
      *plugin, StageSetup{"word", {}, resolve_options(*plugin, Node::map()), language}, context);
}

LayerPtr decode_spans(const LayerPtr& column, const Documents& documents, const Context& context) {
  const Layer layer = column->get();
  const labels::TagSet tag_set(layer);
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
  return all_spans(column);
}

struct Part {
  Documents documents;
  LayerSet columns;
};

// In conll, spans that overlap get a column for each level.
std::vector<ShownLayer> layers_to_show(const Conversion& job, std::span<const Part> parts) {
  const ReadOptions& input = job.input;
  Names names;
  for (const auto& name : input.columns) {
    if (name != "_") add_once(names, name);
  }
  if (!contains(names, "word")) names.insert(names.begin(), "word");
  std::vector<ShownLayer> shown;
  const Names asked = job.layers.value_or(names);
  for (const auto& name : asked) {
    if (!contains(names, name)) {
      throw UsageError("--layers: there is no column '{}'{}", name, suggest(name, names));
    }
    ShownLayer layer = shown_column(name, input.format);
    const bool may_be_tags = layer.kind == Kind::labels && !is_text_column(name);
    std::size_t levels = std::ranges::count(input.columns, name);
    for (const auto& [documents, columns] : parts) {
      const LayerPtr column = columns.find(name);
      if (!column || !may_be_tags) continue;
      if (has_inner_spans(column)) levels = std::max(levels, level_count(all_spans(column)->get()));
      const bool is_given =
          std::ranges::count(documents.offset_columns, name, &OffsetColumn::name) > 0;
      if (levels > 1 ||
          (job.wants_spans && (is_given || labels::TagSet(column->get()).has_spans())))
        layer.kind = Kind::spans;
    }
    const bool is_first = std::ranges::count(shown, name, &ShownLayer::name) == 0;
    const bool takes_levels =
        job.output.format == Format::conll && std::ranges::count(asked, name) == 1;
    shown.insert(shown.end(), is_first && takes_levels ? std::max<std::size_t>(levels, 1) : 1,
                 layer);
  }
  return shown;
}

void write_part(Part& part, const std::vector<ShownLayer>& shown, BatchJoiner& emit,
                const Context& context) {
  std::vector<Layer> layers;
  for (const auto& [name, kind] : shown) {
    LayerPtr& column = part.columns.layers[name];
    if (!column) throw Failure("{}: has no column '{}'", part.documents.source, name);
    // Even if the first part had none that overlap.
    if (column->get().kind() == Kind::labels && (kind == Kind::spans || has_inner_spans(column)))
      column = decode_spans(column, part.documents, context);
    layers.push_back(column->get());
  }
  emit.write(part.documents, layers);
}

}  // namespace

void convert_file(Conversion job, const Plugins& plugins, const Context& context) {
  const ReadOptions& input = job.input;
  WriteOptions& output = job.output;
  const auto reader = open_reader(job.path, input, context.warner());
  Output file(job.output_path, output.format);

  std::unique_ptr<HostedStage> tokenizer;
  StageScratch scratch;
  MisfitSpans misfits;
  bool is_first = true;
  const auto read_part = [&](Documents& documents) {
    if (documents.is_raw && !tokenizer) {
      tokenizer = default_tokenizer(job.language, plugins, context);
    }
    LayerSet columns = take_columns(documents, tokenizer.get(), scratch, context);
    if (std::exchange(is_first, false)) check_words(columns, documents);
    if (!info_of(output.format).has(FormatInfo::offsets)) misfits.add(documents);
    if (const auto entities = columns.find("ner"); entities && job.wants_spans) {
      columns.layers["ner"] = respell_tags(entities, true);
    }
    return columns;
  };
  // As many tokens as one batch may hold, even where each file is a batch.
  const auto read_parts = [&] {
    std::vector<Part> parts;
    for (std::size_t tokens = 0;
         parts.empty() || (input.format == Format::brat && tokens < input.batch_tokens);) {
      auto documents = reader->next();
      if (!documents) break;
      Part& part = parts.emplace_back(std::move(*documents));
      blaming_longest(part.documents, [&] { part.columns = read_part(part.documents); });
      tokens += part.documents.tokens.size() + 1;
    }
    return parts;
  };

  std::vector<Part> parts = read_parts();
  output.layers = layers_to_show(job, parts);
  const auto writer = make_writer(output, context.warner());
  file.write(writer->header());
  BatchJoiner emit(*writer, [&](std::string_view bytes) { file.write(bytes); });
  for (; !parts.empty(); parts.clear(), parts = read_parts()) {
    for (Part& part : parts)
      blaming_longest(part.documents, [&] { write_part(part, output.layers, emit, context); });
  }
  misfits.report(context.warner());
  file.write(writer->footer());
  file.commit();
}

}  // namespace tagline::core

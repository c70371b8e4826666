#include "core/api/label_files.hpp"

#include <algorithm>
#include <atomic>

#include "core/batch/span_tags.hpp"
#include "core/formats/write/output.hpp"
#include "core/io/limits.hpp"
#include "core/pipeline/labeller.hpp"
#include "core/pipeline/stream.hpp"
#include "core/review/selection.hpp"

namespace tagline::core {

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
  context.warn(fmt::format(
      "selected only {}, which is all but any copies and what the model learnt from", summary));
}

}  // namespace tagline::core

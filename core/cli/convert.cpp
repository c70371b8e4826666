#include <algorithm>
#include <filesystem>
#include <tagline/labels/spans.hpp>

#include "core/batch/span_tags.hpp"
#include "core/cli/flags.hpp"
#include "core/data/dataset.hpp"
#include "core/data/label_columns.hpp"
#include "core/formats/offset_spans.hpp"
#include "core/formats/write/output.hpp"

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
  return core::all_spans(column);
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

struct Part {
  core::Documents documents;
  core::LayerSet columns;
};

// In conll, spans that overlap get a column for each level.
std::vector<core::ShownLayer> layers_to_show(const Arguments& arguments,
                                             const core::ReadOptions& input, Format output,
                                             std::span<const Part> parts) {
  Names names;
  for (const auto& name : input.columns) {
    if (name != "_") core::add_once(names, name);
  }
  if (!core::contains(names, "word")) names.insert(names.begin(), "word");
  std::vector<core::ShownLayer> shown;
  const Names asked = arguments.list("layers").value_or(names);
  for (const auto& name : asked) {
    if (!core::contains(names, name)) {
      throw UsageError("--layers: there is no column '{}'{}", name, core::suggest(name, names));
    }
    core::ShownLayer layer = shown_column(name, input.format);
    const bool may_be_tags = layer.kind == Kind::labels && !core::is_text_column(name);
    std::size_t levels = std::ranges::count(input.columns, name);
    for (const auto& [documents, columns] : parts) {
      const core::LayerPtr column = columns.find(name);
      if (!column || !may_be_tags) continue;
      if (has_inner_spans(column))
        levels = std::max(levels, core::level_count(all_spans(column)->get()));
      const bool is_given =
          std::ranges::count(documents.offset_columns, name, &core::OffsetColumn::name) > 0;
      if (levels > 1 || (wants_spans(arguments, output) &&
                         (is_given || labels::TagSet(column->get()).has_spans())))
        layer.kind = Kind::spans;
    }
    const bool is_first = std::ranges::count(shown, name, &core::ShownLayer::name) == 0;
    const bool takes_levels = output == Format::conll && std::ranges::count(asked, name) == 1;
    shown.insert(shown.end(), is_first && takes_levels ? std::max<std::size_t>(levels, 1) : 1,
                 layer);
  }
  return shown;
}

void write_part(Part& part, const std::vector<core::ShownLayer>& shown, core::BatchJoiner& emit,
                const core::Context& context) {
  std::vector<Layer> layers;
  for (const auto& [name, kind] : shown) {
    core::LayerPtr& column = part.columns.layers[name];
    if (!column) throw core::Failure("{}: has no column '{}'", part.documents.source, name);
    // Even if the first part had none that overlap.
    if (column->get().kind() == Kind::labels && (kind == Kind::spans || has_inner_spans(column)))
      column = decode_spans(column, part.documents, context);
    layers.push_back(column->get());
  }
  emit.write(part.documents, layers);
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
  core::Output file(arguments.find("output").value_or("-"), output.format);

  std::unique_ptr<core::HostedStage> tokenizer;
  core::StageScratch scratch;
  core::MisfitSpans misfits;
  bool is_first = true;
  const auto read_part = [&](core::Documents& documents) {
    if (documents.is_raw && !tokenizer) {
      tokenizer = default_tokenizer(arguments.find("language").value_or("und"), session);
    }
    core::LayerSet columns =
        core::take_columns(documents, tokenizer.get(), scratch, session.context);
    if (std::exchange(is_first, false)) core::check_words(columns, documents);
    if (!info_of(output.format).has(core::FormatInfo::offsets)) misfits.add(documents);
    if (const auto entities = columns.find("ner");
        entities && wants_spans(arguments, output.format)) {
      columns.layers["ner"] = core::respell_tags(entities, true);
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
      core::blaming_longest(part.documents, [&] { part.columns = read_part(part.documents); });
      tokens += part.documents.tokens.size() + 1;
    }
    return parts;
  };

  std::vector<Part> parts = read_parts();
  output.layers = layers_to_show(arguments, input, output.format, parts);
  const auto writer = core::make_writer(output, session.context.warner());
  file.write(writer->header());
  core::BatchJoiner emit(*writer, [&](std::string_view bytes) { file.write(bytes); });
  for (; !parts.empty(); parts.clear(), parts = read_parts()) {
    for (Part& part : parts)
      core::blaming_longest(part.documents,
                            [&] { write_part(part, output.layers, emit, session.context); });
  }
  misfits.report(session.context.warner());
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

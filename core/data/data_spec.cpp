#include "core/data/data_spec.hpp"

#include <algorithm>
#include <tagline/labels/tags.hpp>

#include "core/base/files.hpp"
#include "core/data/catalog.hpp"
#include "core/data/column_names.hpp"
#include "core/io/line_source.hpp"

namespace tagline::core {
namespace {

void check_keys(const Node& entry) {
  if (!entry.is_map()) throw entry.expected("a mapping, such as {corpus: NAME} or {train: FILE}");
  entry.allow_only({"corpus", "train", "dev", "test", "columns", "format", "header", "encoding",
                    "offsets", "label_names", "relabel", "malformed", "provides"},
                   fmt::format("data '{}'", entry.key));
}

Names parse_columns(const Node& node) {
  Names columns;
  for (const Node& column : node.as_list()) {
    if (column.as_text() == "word" && contains(columns, column.text)) {
      throw column.place.failure("two columns are named '{}'", column.text);
    }
    columns.push_back(column.text);
  }
  if (!contains(columns, "word")) {
    throw node.place.failure("one of the columns must be named 'word', as in [word, pos]");
  }
  return columns;
}

std::map<std::string, Names> parse_label_names(const Node& node) {
  if (!node.is_map()) return {{"", node.as_names()}};
  std::map<std::string, Names> names;
  for (const Node& column : node.as_map()) names[column.key] = column.as_names();
  return names;
}

// Settings that a catalogue entry and a pipeline's entry share; the later call wins.
void read_settings(const Node& entry, DataSpec& spec) {
  if (const Node* node = entry.find("format")) {
    spec.format = parse_format(node->as_choice(readable_formats()));
  }
  if (const Node* node = entry.find("columns")) spec.columns = parse_columns(*node);
  if (const Node* node = entry.find("header")) spec.has_header = node->as_bool();
  if (const Node* node = entry.find("encoding")) {
    spec.encoding = node->as_text();
    const std::string why = why_unknown_encoding(spec.encoding);
    if (!why.empty()) throw node->place.failure(why);
  }
  if (const Node* node = entry.find("malformed")) {
    spec.skip_malformed = node->as_choice({"error", "skip"}) == "skip";
  }
  if (const Node* node = entry.find("offsets")) {
    spec.offsets = parse_offset_unit(node->as_choice(offset_unit_names()));
  }
  if (const Node* node = entry.find("label_names")) spec.label_names = parse_label_names(*node);
  if (const Node* node = entry.find("relabel")) {
    spec.relabel.clear();
    for (const Node& label : node->as_map()) spec.relabel[label.key] = label.as_text();
  }
}

void take_from_catalog(const Node& name, DataSpec& spec) {
  const Node& corpus = find_corpus(name);
  read_settings(corpus, spec);
  const std::string remedy = fetch_remedy(corpus);
  for (const Split split : all_splits) {
    const Node* files = corpus.find(name_of(split));
    if (files == nullptr) continue;
    for (const auto& file : files->as_names()) {
      spec.files[split].push_back({absolute_path(file, corpus_folder(corpus)), name.place, remedy});
    }
  }
}

}  // namespace

std::string name_of(Split split) {
  return std::array{"train", "dev", "test"}[static_cast<std::size_t>(split)];
}

DataSpec parse_data_spec(const Node& entry) {
  check_keys(entry);
  DataSpec spec{.name = entry.key, .place = entry.key_place};
  if (const Node* corpus = entry.find("corpus")) take_from_catalog(*corpus, spec);
  read_settings(entry, spec);
  if (const Node* node = entry.find("provides")) {
    for (const Node& layer : node->as_map()) spec.provides[layer.key] = layer.as_text();
  }
  for (const Split split : all_splits) {
    const Node* files = entry.find(name_of(split));
    if (files == nullptr) continue;
    spec.files.erase(split);
    for (Node& file : files->as_list()) {
      locate_corpus_file(file);
      const bool is_windows_path = file.as_text().find('\\') != std::string::npos;
      spec.files[split].push_back(
          {file.as_path(), file.place, is_windows_path ? "; separate folders with /" : ""});
    }
  }
  // An imported model knows only the format of its data.
  if (spec.files.empty() && !spec.place.is_in_model()) {
    throw spec.place.failure("data '{}' needs 'corpus: NAME' or 'train: FILE'", spec.name);
  }
  return spec;
}

Node resolve_data_entry(const Node& entry) {
  check_keys(entry);
  Node resolved = entry;
  for (const Split split : all_splits) {
    const Node* files = entry.find(name_of(split));
    if (files == nullptr) continue;
    Node& list =
        resolved.set(name_of(split),
                     {.type = Node::Type::list, .items = files->as_list(), .place = files->place});
    for (Node& file : list.items) {
      if (!file.as_text().starts_with(corpus_prefix)) file.text = file.as_path();
    }
  }
  return resolved;
}

ReadOptions DataSpec::read_options(const std::string& path, const Names& needed) const {
  ReadOptions options{.format = format.value_or(format_of_gold(path).value_or(Format::conll)),
                      .encoding = encoding,
                      .skip_malformed = skip_malformed,
                      .has_header = has_header,
                      .inputs = inputs,
                      .gold = gold,
                      .offsets = offsets,
                      .label_names = label_names};
  for (const auto& [label, replacement] : relabel) options.relabelled.push_back(label);
  if (options.format == Format::csv) options.layout = columns;
  if (!has_positional_columns(options.format)) {
    options.columns = needed;
    std::erase(options.columns, "word");
  } else if (columns.empty()) {
    name_columns(*this, path, options);
  } else {
    options.columns = columns;
  }
  return options;
}

Names DataSpec::offered_columns() const {
  const std::string& path = files.begin()->second.front().path;
  const ReadOptions options = read_options(path, {});
  Names offered = has_positional_columns(options.format) ? options.columns : columns;
  std::erase(offered, "_");
  if (has_positional_columns(options.format)) return offered;
  if (!contains(offered, "word")) offered.emplace_back("word");
  for (const Names& more : {own_columns(path, options), further_columns(path, options)}) {
    for (const auto& column : more) {
      if (!contains(offered, column)) offered.push_back(column);
    }
  }
  return offered;
}

std::optional<std::string> DataSpec::relabelled_type(const std::string& type) const {
  auto rule = relabel.end();
  for (const char* prefix : {"B-", "S-", "U-", "I-", ""}) {
    if (rule == relabel.end()) rule = relabel.find(prefix + type);
  }
  if (rule == relabel.end()) return type;
  const std::string_view label = rule->second;
  const labels::TagSet tags = labels::TagSet::each_alone({&label, 1});
  if (tags[0].position == labels::Position::outside) return std::nullopt;
  return tags.types()[tags[0].type];
}

void DataSpec::check_files_exist() const {
  for (const auto& [split, list] : files) {
    for (const DataFile& file : list) {
      const std::string why = why_unreadable_input(file.path);
      if (!why.empty())
        throw file.place.failure("cannot read {}: {}{}", file.path, why, file.remedy);
    }
  }
}

}  // namespace tagline::core

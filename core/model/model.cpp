#include "core/model/model.hpp"

#include <unicode/uvernum.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "core/base/hash.hpp"
#include "core/base/output_file.hpp"
#include "core/base/stored_path.hpp"
#include "core/data/catalog.hpp"
#include "core/pipeline/conventions.hpp"
#include "core/pipeline/paths.hpp"
#include "core/pipeline/pipeline_file.hpp"

namespace tagline::core {
namespace {

// Through a link, as a model is written. Standard output counts as a file in the current folder.
std::string folder_of_model(const std::string& path) {
  std::error_code error;
  const auto file = std::filesystem::weakly_canonical(absolute_path(path), error);
  return folder_of(error || std::filesystem::is_other(file, error) ? "-" : file);
}

// Released models have absolute paths, and the user's overrides are where they say.
bool is_stored(const std::string& path, const Place& place) {
  return place.is_in_model() && !path.starts_with('/') && !path.starts_with(corpus_prefix);
}

void hide_folder(Node& value) {
  if (const std::string folder = folder_or_name(value); folder.starts_with('/')) {
    value.text = store_folder(folder);
  }
}

Node add_hashes(std::vector<std::uint64_t> hashes, ModelFile& file) {
  std::ranges::sort(hashes);
  return file.add_section(aligned_copy(
      {{reinterpret_cast<const char*>(hashes.data()), hashes.size() * sizeof hashes[0]}}));
}

Node add_corpus(const Corpus& corpus, ModelFile& file) {
  const Dataset& dataset = corpus.splits.at(Split::train);
  Node record = Node::map();
  record.set("sentences", Node::number(dataset.view().sequences().size()));
  record.set("tokens", Node::number(dataset.view().unit_count()));
  if (dataset.appended() > 0) record.set("taught_sentences", Node::number(dataset.appended()));
  Names checksums;
  for (const DataFile& part : corpus.spec.files.at(Split::train)) {
    checksums.push_back(checksum_if_file(part.path));
  }
  record.set("checksums", Node::list(checksums));
  if (corpus.gold_columns.empty()) return record;
  if (!corpus.empty_columns.empty()) record.set("empty_columns", Node::list(corpus.empty_columns));

  const tagline_dictionary words = dataset.words()->get().raw().dictionary;
  record.set("vocabulary", add_hashes({words.hashes, words.hashes + words.count}, file));
  record.set("sentence_hashes", add_hashes(dataset.sentence_hashes(), file));
  return record;
}

Node add_stage(const PipelineStage& stage, ModelFile& file) {
  Node record = Node::map();
  record.set("plugin", Node::scalar(stage.hosted->plugin().name()));
  record.set("version", Node::scalar(stage.hosted->plugin().version()));
  if (const std::string& language = stage.hosted->plugin().language(); !language.empty()) {
    record.set("written_in", Node::scalar(language));
  }
  if (const auto& blob = stage.hosted->blob()) {
    record.set("layout", Node::number(blob->layout));
    // A stage from a model of release 0.1.0 has names that nobody asked for.
    const Node* keeps_names = stage.hosted->setup().options.find(names_option);
    const bool erases = keeps_names != nullptr && !keeps_names->as_bool();
    record.set("section",
               file.add_section(erases ? stage.hosted->blob_without_names() : blob->data));
  }
  if (const auto& calibration = stage.hosted->calibration()) {
    record.set("calibration", file.add_section(calibration->data));
  }
  if (!stage.frozen) return record;
  // Nothing will read the files that a frozen stage was made from.
  Node& origin = record.set("origin", stage.frozen->origin);
  for_each_path(*origin.find("options"), stage.hosted->plugin(),
                [](Node& path) { path.text = std::filesystem::path(path.text).filename(); });
  for_each_folder(*origin.find("options"), stage.hosted->plugin(), hide_folder);
  if (const SharedBytes& hashes = stage.frozen->learnt_sentences; !hashes.bytes.empty()) {
    record.set("sentence_hashes", file.add_section(hashes));
  }
  return record;
}

void check_run_time(const Override& change, const Node& stages, const Plugins& plugins) {
  const Names& path = change.path;
  if (path[0] == "data") return;
  if (path[0] == "stages" && path.size() > 2) {
    const std::string key = path.size() == 3 ? change.appended_key().value_or(path[2]) : path[2];
    const Node* stage = stages.find(path[1]);
    if (stage == nullptr) {
      throw change.value.place.failure("the model has no stage '{}'{}", path[1],
                                       suggest(path[1], stages.keys()));
    }
    Names known{"use"};
    for (const tagline_option* option : stage_keys(*plugins.find(stage->at("plugin").text))) {
      if (option->name == key && (option->flags & TAGLINE_OPTION_RUN_TIME) != 0) return;
      known.emplace_back(option->name);
    }
    if (!contains(known, key)) {
      throw change.value.place.failure("stage '{}' has no key '{}'{}", path[1], key,
                                       suggest(key, known));
    }
  }
  throw change.value.place.failure(
      "on a trained model, only the data and the options that 'tagline plugin describe' marks as "
      "run-time can change; train again to change this");
}

}  // namespace

std::string tagline_version() { return TAGLINE_VERSION; }
std::string icu_version() { return U_ICU_VERSION; }

std::string checksum_of(const std::string& path) {
  if (!std::filesystem::is_directory(path)) return "xxh128:" + fingerprint(map_file(path).bytes);
  std::string list;
  for (const auto& name : brat_files(path))
    list += fmt::format("{} {}\n", name, checksum_if_file(path + '/' + name));
  return "xxh128:" + fingerprint(list);
}

std::string checksum_if_file(const std::string& path) {
  const bool is_file = why_unreadable_input(path).empty() && !std::filesystem::is_other(path);
  return is_file ? checksum_of(path) : "unknown";
}

Model::Model(std::unique_ptr<Pipeline> pipeline, const Corpora& corpora, const Plugins& plugins,
             const std::string& path)
    : pipeline_(std::move(pipeline)), folder_(folder_of_model(path)) {
  file_.set("tagline", Node::scalar(tagline_version()));
  file_.set("icu", Node::scalar(icu_version()));
  Node settings = pipeline_->resolved();
  Node checksums = Node::map();
  for_each_path(settings, plugins, [&](Node& file) {
    if (!file.text.starts_with('/')) return;
    const std::string stored = store_path(file.text, folder_);
    checksums.set(stored, Node::scalar(checksum_if_file(file.text)));
    file.text = stored;
  });
  for (const PipelineStage& stage : pipeline_->stages()) {
    Node* entry = settings.find("stages")->find(stage.name());
    if (entry != nullptr) for_each_folder(*entry, stage.hosted->plugin(), hide_folder);
  }
  file_.set("pipeline", std::move(settings));
  file_.set("files", std::move(checksums));
  Node data = Node::map();
  for (const auto& [name, corpus] : corpora) {
    if (corpus.spec.has(Split::train)) data.set(name, add_corpus(corpus, file_));
  }
  file_.set("data", std::move(data));
  Node stages = Node::map();
  for (const PipelineStage& stage : pipeline_->stages()) {
    stages.set(stage.name(), add_stage(stage, file_));
  }
  file_.set("stages", std::move(stages));
  skip_empty_columns();
}

void Model::skip_empty_columns() {
  for (const Node& record : manifest().at("data").as_map()) {
    const Node* columns = record.find("empty_columns");
    for (const auto& column : columns != nullptr ? columns->as_names() : Names{})
      pipeline_->skip_empty_column({record.key, column});
  }
}

Model::Model(ModelFile file, const std::vector<Override>& overrides, const Plugins& plugins,
             const Context& context, const std::string& path)
    : file_(std::move(file)), folder_(path.empty() ? "" : folder_of_model(path)) {
  try {
    load_stages(overrides, plugins, context);
  } catch (const Failure& failure) {
    const std::string& release = manifest().at("tagline").as_text();
    if (strverscmp(release.c_str(), tagline_version().c_str()) <= 0) throw;
    throw Failure("{}\n  tagline {} wrote this model, and this is {}; upgrade tagline",
                  failure.what(), release, tagline_version());
  }
}

void Model::load_stages(const std::vector<Override>& overrides, const Plugins& plugins,
                        const Context& context) {
  const Node& records = manifest().at("stages");
  for (const auto& name : records.keys()) file_.plugin_of(name, plugins);
  Node settings = manifest().at("pipeline");
  for (const Override& change : overrides) {
    for (const Override& one : spread_over_taggers(change, settings, plugins)) {
      check_run_time(one, records, plugins);
      change_pipeline(one, settings, plugins);
    }
  }
  pipeline_ = std::make_unique<Pipeline>(settings, plugins, context, &file_);
  skip_empty_columns();
  for (const PipelineStage& stage : pipeline_->stages()) {
    if (!stage.frozen) file_.load(stage.name(), *stage.hosted, context);
  }
}

std::uint64_t Model::save(const std::string& path) const {
  OutputFile output(path);
  const std::uint64_t size = file_.write([&](std::string_view bytes) { output.write(bytes); });
  output.commit();
  return size;
}

// A model that has been moved, or has no file, may still be used from where it was made. But there
// only the checksum tells its files from others of the same names.
std::optional<Model::Located> Model::locate(const std::string& stored) const {
  const Node* files = manifest().find("files");
  const Node* checksum = files != nullptr ? files->find(stored) : nullptr;
  const std::string here = folder_of("-");
  const Names expected = files_at(stored, folder_.empty() ? "/" : folder_);
  std::string downward = stored;
  while (downward.starts_with("../")) downward.erase(0, 3);
  for (const Names& candidates : {expected, files_at(stored, here), files_at(downward, here)}) {
    for (const auto& path : candidates) {
      if (checksum != nullptr && checksum_if_file(path) == checksum->text) return Located{path};
    }
  }
  if (expected.size() != 1) return std::nullopt;
  return Located{expected[0], true};
}

Names Model::locate(std::vector<DataFile>& files, std::string_view remedy) const {
  Names changed;
  for (DataFile& file : files) {
    if (!is_stored(file.path, file.place)) continue;
    const auto found = locate(file.path);
    if (!found) {
      throw file.place.failure(
          "cannot find {}, which is no longer where it lay from the model's file in training{}",
          std::filesystem::path(file.path).filename().native(), remedy);
    }
    file.path = found->path;
    if (found->has_changed) changed.push_back(file.path);
  }
  return changed;
}

Node Model::located(Node settings, const Plugins& plugins) const {
  for_each_path(settings, plugins, [&](Node& file) {
    if (!is_stored(file.text, file.place)) return;
    const auto found = locate(file.text);
    file.text = found ? found->path : std::filesystem::path(file.text).filename().native();
  });
  for (const PipelineStage& stage : pipeline_->stages()) {
    Node* entry = settings.find("stages")->find(stage.name());
    if (entry == nullptr) continue;
    for_each_folder(*entry, stage.hosted->plugin(),
                    [](Node& value) { value.text = folder_or_name(value); });
  }
  return settings;
}

std::span<const std::uint64_t> Model::vocabulary(const std::string& data) const {
  return hashes(data, "vocabulary");
}

std::span<const std::uint64_t> Model::sentences(const std::string& data) const {
  return hashes(data, "sentence_hashes");
}

std::span<const std::uint64_t> Model::hashes(const std::string& data, std::string_view key) const {
  const Node* record = manifest().at("data").find(data);
  const Node* section = record != nullptr ? record->find(key) : nullptr;
  if (section == nullptr) return {};
  const std::string_view bytes = file_.section(*section).bytes;
  return {reinterpret_cast<const std::uint64_t*>(bytes.data()),
          bytes.size() / sizeof(std::uint64_t)};
}

}  // namespace tagline::core

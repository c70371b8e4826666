#include "core/model/model.hpp"

#include <unicode/uvernum.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "core/base/hash.hpp"
#include "core/pipeline/conventions.hpp"
#include "core/pipeline/pipeline_file.hpp"

namespace tagline::core {
namespace {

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
  Names checksums;
  for (const DataFile& part : corpus.spec.files.at(Split::train)) {
    // A pipe cannot be read again.
    const bool is_file = std::filesystem::is_regular_file(part.path);
    checksums.push_back(is_file ? checksum_of(part.path) : "unknown");
  }
  record.set("checksums", Node::list(checksums));
  if (corpus.gold_columns.empty()) return record;

  const tagline_dictionary words = dataset.words()->get().raw().dictionary;
  record.set("vocabulary", add_hashes({words.hashes, words.hashes + words.count}, file));
  record.set("sentence_hashes", add_hashes(dataset.sentence_hashes(), file));
  return record;
}

Node add_stage(const PipelineStage& stage, ModelFile& file) {
  Node record = Node::map();
  record.set("plugin", Node::scalar(stage.hosted->plugin().name()));
  record.set("version", Node::scalar(stage.hosted->plugin().version()));
  if (const auto& blob = stage.hosted->blob()) {
    record.set("layout", Node::number(blob->layout));
    record.set("section", file.add_section(blob->data));
  }
  if (!stage.frozen) return record;
  record.set("origin", stage.frozen->origin);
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
  return "xxh128:" + fingerprint(map_file(path).bytes);
}

Model::Model(std::unique_ptr<Pipeline> pipeline, const Corpora& corpora)
    : pipeline_(std::move(pipeline)) {
  file_.set("tagline", Node::scalar(tagline_version()));
  file_.set("icu", Node::scalar(icu_version()));
  file_.set("pipeline", pipeline_->resolved());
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
}

Model::Model(ModelFile file, const std::vector<Override>& overrides, const Plugins& plugins,
             const Context& context)
    : file_(std::move(file)) {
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

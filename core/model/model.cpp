#include "core/model/model.hpp"

#include <unicode/uvernum.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <limits>

#include "core/base/hash.hpp"
#include "core/config/yaml.hpp"
#include "core/pipeline/taggers.hpp"

namespace tagline::core {
namespace {

Node manifest_of(const std::vector<SharedBytes>& sections, const std::string& name) {
  return parse_yaml(std::string(sections[0].bytes),
                    {.name = name, .has_lines = false, .is_model = true});
}

const SharedBytes& section_at(const std::vector<SharedBytes>& sections, const Node& number) {
  return sections[number.as_integer(1, std::ssize(sections) - 1)];
}

// Refuses what another plugin, or a later version of this one, has written.
Blob blob_for(const Plugin& plugin, const Node& record, const std::vector<SharedBytes>& sections) {
  if (record.at("plugin").as_text() != plugin.name()) {
    throw record.place.failure("stage '{}' was trained by the plugin '{}', not by '{}'", record.key,
                               record.at("plugin").text, plugin.name());
  }
  const auto layout = static_cast<std::uint32_t>(
      record.at("layout").as_integer(0, std::numeric_limits<std::uint32_t>::max()));
  if (plugin.trainer() == nullptr || layout > plugin.trainer()->layout) {
    throw record.place.failure(
        "stage '{}' was trained by version {} of the plugin '{}', and version {} in {} is too old "
        "to read it; upgrade the plugin",
        record.key, record.at("version").as_text(), plugin.name(), plugin.version(), plugin.path());
  }
  return {section_at(sections, record.at("section")), layout};
}

// A plugin that lacks an option in the model is older than the one that wrote it.
void check_plugins(const Node& manifest, const Plugins& plugins) {
  for (const Node& record : manifest.at("stages").as_map()) {
    const std::string& name = record.at("plugin").as_text();
    const std::string& version = record.at("version").as_text();
    const Plugin* plugin = plugins.find(name);
    if (plugin == nullptr) {
      throw record.place.failure(
          "stage '{}' needs the plugin '{}' (version {}), which is missing; give its folder with "
          "--plugin-path or TAGLINE_PLUGIN_PATH",
          record.key, name, version);
    }
    Names known{"use"};
    for (const tagline_option* option : stage_keys(*plugin)) known.emplace_back(option->name);
    for (const auto& key : manifest.at("pipeline").at("stages").at(record.key).keys()) {
      if (contains(known, key)) continue;
      throw record.place.failure(
          "stage '{}' was made with version {} of the plugin '{}', and version {} in {} is too old "
          "to know its option '{}'; upgrade the plugin",
          record.key, version, name, plugin->version(), plugin->path(), key);
    }
  }
}

void check_run_time(const Override& change, const Node& stages, const Plugins& plugins) {
  const Names& path = change.path;
  if (path[0] == "data") return;
  if (path[0] == "stages" && path.size() > 2) {
    const Node* stage = stages.find(path[1]);
    if (stage == nullptr) {
      throw change.value.place.failure("the model has no stage '{}'{}", path[1],
                                       suggest(path[1], stages.keys()));
    }
    Names known{"use"};
    for (const tagline_option* option : stage_keys(*plugins.find(stage->at("plugin").text))) {
      if (option->name == path[2] && (option->flags & TAGLINE_OPTION_RUN_TIME) != 0) return;
      known.emplace_back(option->name);
    }
    if (!contains(known, path[2])) {
      throw change.value.place.failure("stage '{}' has no key '{}'{}", path[1], path[2],
                                       suggest(path[2], known));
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

std::map<std::string, Blob> blobs_to_continue(const Pipeline& pipeline) {
  std::map<std::string, Blob> blobs;
  for (const PipelineStage& stage : pipeline.stages()) {
    if (!stage.continue_from) continue;
    const std::string path = stage.continue_from->as_existing_file();
    const auto sections = read_container(map_file(path), path);
    const Node records = manifest_of(sections, path).at("stages");
    if (records.find(stage.name()) == nullptr) {
      throw stage.continue_from->place.failure("{} has no stage '{}' to continue{}", path,
                                               stage.name(), suggest(stage.name(), records.keys()));
    }
    blobs[stage.name()] = blob_for(stage.hosted->plugin(), records.at(stage.name()), sections);
  }
  return blobs;
}

Model Model::train(std::unique_ptr<Pipeline> pipeline, const Corpora& corpora,
                   const Context& context, const TrainStage& train_with) {
  Trainer(*pipeline, corpora, blobs_to_continue(*pipeline), context, train_with).train();

  Model model;
  model.manifest_.set("tagline", Node::scalar(tagline_version()));
  model.manifest_.set("icu", Node::scalar(icu_version()));
  model.manifest_.set("pipeline", pipeline->resolved());
  Node data = Node::map();
  for (const auto& [name, corpus] : corpora) {
    if (corpus.spec.has(Split::train)) data.set(name, model.describe(corpus));
  }
  model.manifest_.set("data", std::move(data));
  Node stages = Node::map();
  for (const PipelineStage& stage : pipeline->stages()) {
    Node& record = stages.set(stage.name(), Node::map());
    record.set("plugin", Node::scalar(stage.hosted->plugin().name()));
    record.set("version", Node::scalar(stage.hosted->plugin().version()));
    if (const auto& blob = stage.hosted->blob()) {
      record.set("layout", Node::number(blob->layout));
      record.set("section", model.add_section(blob->data));
    }
  }
  model.manifest_.set("stages", std::move(stages));
  model.pipeline_ = std::move(pipeline);
  return model;
}

Node Model::add_section(SharedBytes bytes) {
  sections_.push_back(std::move(bytes));
  return Node::number(sections_.size() - 1);
}

Node Model::add_hashes(std::vector<std::uint64_t> hashes) {
  std::ranges::sort(hashes);
  return add_section(aligned_copy(
      {{reinterpret_cast<const char*>(hashes.data()), hashes.size() * sizeof hashes[0]}}));
}

Node Model::describe(const Corpus& corpus) {
  const Dataset& dataset = corpus.splits.at(Split::train);
  Node record = Node::map();
  record.set("sentences", Node::number(dataset.view().sequences().size()));
  record.set("tokens", Node::number(dataset.view().unit_count()));
  Names checksums;
  for (const DataFile& file : corpus.spec.files.at(Split::train)) {
    // A pipe cannot be read again.
    const bool is_file = std::filesystem::is_regular_file(file.path);
    checksums.push_back(is_file ? checksum_of(file.path) : "unknown");
  }
  record.set("checksums", Node::list(checksums));
  if (corpus.gold_columns.empty()) return record;

  const tagline_dictionary words = dataset.words()->get().raw().dictionary;
  record.set("vocabulary", add_hashes({words.hashes, words.hashes + words.count}));
  record.set("sentence_hashes", add_hashes(dataset.sentence_hashes()));
  return record;
}

std::uint64_t Model::write(const Emit& emit) const {
  const std::string manifest = to_yaml(manifest_);
  std::vector<std::string_view> sections;
  sections.reserve(sections_.size());
  for (const SharedBytes& section : sections_) sections.push_back(section.bytes);
  sections[0] = manifest;
  return write_container(sections, emit);
}

std::uint64_t Model::save(const std::string& path) const {
  OutputFile file(path);
  const std::uint64_t size = write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
  return size;
}

Model Model::read(const SharedBytes& file, const std::string& name,
                  const std::vector<Override>& overrides, const Plugins& plugins,
                  const Context& context) {
  Model model;
  model.sections_ = read_container(file, name);
  model.manifest_ = manifest_of(model.sections_, name);
  try {
    model.load_stages(overrides, plugins, context);
  } catch (const Failure& failure) {
    const std::string& release = model.manifest_.at("tagline").as_text();
    if (strverscmp(release.c_str(), tagline_version().c_str()) <= 0) throw;
    throw Failure("{}\n  tagline {} wrote this model, and this is {}; upgrade tagline",
                  failure.what(), release, tagline_version());
  }
  return model;
}

void Model::load_stages(const std::vector<Override>& overrides, const Plugins& plugins,
                        const Context& context) {
  check_plugins(manifest_, plugins);
  Node settings = manifest_.at("pipeline");
  for (const Override& change : overrides) {
    for (const Override& one : spread_over_taggers(change, settings, plugins)) {
      check_run_time(one, manifest_.at("stages"), plugins);
      apply(one, settings);
    }
  }
  pipeline_ = std::make_unique<Pipeline>(settings, plugins, context);
  for (const PipelineStage& stage : pipeline_->stages()) {
    const Node& record = manifest_.at("stages").at(stage.name());
    if (stage.hosted->plugin().trainer() != nullptr || record.find("section") != nullptr) {
      stage.hosted->load(blob_for(stage.hosted->plugin(), record, sections_), context);
    }
  }
}

Model Model::open(const std::string& path, const std::vector<Override>& overrides,
                  const Plugins& plugins, const Context& context) {
  const SharedBytes file = map_file(path);
  const bool is_named_as_pipeline = path.ends_with(".yaml") || path.ends_with(".yml");
  if (!is_named_as_pipeline || looks_like_container(file.bytes)) {
    return read(file, path, overrides, plugins, context);
  }
  auto pipeline =
      std::make_unique<Pipeline>(read_pipeline(path, overrides, plugins), plugins, context);
  if (needs_corpora(*pipeline)) {
    throw Failure("{0}: has stages that must learn first: tagline train {0} -o MODEL", path);
  }
  for (const PipelineStage& stage : pipeline->stages()) {
    check_option_files(stage.hosted->plugin(), stage.hosted->setup().options);
  }
  return train(std::move(pipeline), {}, context);
}

std::span<const std::uint64_t> Model::vocabulary(const std::string& data) const {
  return hashes(data, "vocabulary");
}

std::span<const std::uint64_t> Model::sentences(const std::string& data) const {
  return hashes(data, "sentence_hashes");
}

std::span<const std::uint64_t> Model::hashes(const std::string& data, std::string_view key) const {
  const Node* record = manifest_.at("data").find(data);
  const Node* section = record != nullptr ? record->find(key) : nullptr;
  if (section == nullptr) return {};
  const std::string_view bytes = section_at(sections_, *section).bytes;
  return {reinterpret_cast<const std::uint64_t*>(bytes.data()),
          bytes.size() / sizeof(std::uint64_t)};
}

}  // namespace tagline::core

#include "core/pipeline/model_file.hpp"

#include <limits>

#include "core/config/yaml.hpp"

namespace tagline::core {

ModelFile::ModelFile(const SharedBytes& bytes, const std::string& name)
    : sections_(read_container(bytes, name)) {
  manifest_ = parse_yaml(std::string(sections_[0].bytes),
                         {.name = name, .has_lines = false, .is_model = true});
}

const SharedBytes& ModelFile::section(const Node& number) const {
  return sections_[number.as_integer(1, std::ssize(sections_) - 1)];
}

Node ModelFile::origin_of(const std::string& stage) const {
  if (const Node* frozen = manifest_.at("stages").at(stage).find("origin")) return *frozen;
  const Node& pipeline = manifest_.at("pipeline");
  Node origin = Node::map();
  origin.set("name", Node::scalar(stage));
  for (const char* key : {"language", "inputs"}) origin.set(key, pipeline.at(key));
  origin.set("options", pipeline.at("stages").at(stage));
  origin.set("reads", Node::map());
  return origin;
}

SharedBytes ModelFile::learnt_sentences(const std::string& stage) const {
  const Node* record = &manifest_.at("stages").at(stage);
  if (record->find("origin") == nullptr) {
    const Node& entries = manifest_.at("pipeline").at("stages");
    const Node* learn = entries.at(stage).find("learn");
    if (learn == nullptr) return {};
    const auto owner = [](const Node& gold) {
      const std::string& first = gold.items.empty() ? gold.text : gold.items[0].text;
      return first.substr(0, first.find('.'));
    };
    const Node* label_source = entries.find(owner(*learn));
    if (label_source != nullptr && manifest_.at("data").find(owner(*learn)) == nullptr) {
      learn = &label_source->at("learn");
    }
    record = manifest_.at("data").find(owner(*learn));
    if (record == nullptr) return {};  // it was imported
  }
  const Node* number = record->find("sentence_hashes");
  return number != nullptr ? section(*number) : SharedBytes{};
}

const Plugin& ModelFile::plugin_of(const std::string& stage, const Plugins& plugins) const {
  const Node& record = manifest_.at("stages").at(stage);
  const std::string& name = record.at("plugin").as_text();
  const std::string& version = record.at("version").as_text();
  const Plugin* plugin = plugins.find(name);
  if (plugin == nullptr) {
    const Node* language = record.find("written_in");
    throw record.place.failure("stage '{}' needs the plugin '{}' (version {}), which is missing{}",
                               stage, name, version,
                               plugins.way_to_add(language != nullptr ? language->as_text() : ""));
  }
  Names known{"use"};
  for (const tagline_option* option : stage_keys(*plugin)) known.emplace_back(option->name);
  for (const auto& key : origin_of(stage).at("options").keys()) {
    if (contains(known, key)) continue;
    throw record.place.failure(
        "stage '{}' was made with version {} of the plugin '{}', and version {} in {} is too old "
        "to know its option '{}'; upgrade the plugin",
        stage, version, name, plugin->version(), plugin->path(), key);
  }
  return *plugin;
}

Blob ModelFile::blob_of(const std::string& stage, const Plugin& plugin) const {
  const Node& record = manifest_.at("stages").at(stage);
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
  return {section(record.at("section")), layout};
}

std::optional<Blob> ModelFile::calibration_of(const std::string& stage,
                                              const Plugin& plugin) const {
  const Node* number = manifest_.at("stages").at(stage).find("calibration");
  if (number == nullptr) return std::nullopt;
  return Blob{section(*number), blob_of(stage, plugin).layout};
}

void ModelFile::load(const std::string& name, HostedStage& stage, const Context& context) const {
  if (stage.plugin().needs_blob() || manifest_.at("stages").at(name).find("section") != nullptr) {
    stage.load(blob_of(name, stage.plugin()), context);
  }
  if (auto blob = calibration_of(name, stage.plugin())) stage.load_calibration(*blob, context);
}

Node ModelFile::add_section(SharedBytes bytes) {
  // Frozen stages that learnt from one corpus share its hashes.
  for (std::size_t number = 1; number < sections_.size(); ++number) {
    const std::string_view old = sections_[number].bytes;
    if (old.data() == bytes.bytes.data() && old.size() == bytes.bytes.size()) {
      return Node::number(number);
    }
  }
  sections_.push_back(std::move(bytes));
  return Node::number(sections_.size() - 1);
}

std::uint64_t ModelFile::write(const Emit& emit) const {
  const std::string manifest = to_yaml(manifest_);
  std::vector<std::string_view> sections;
  sections.reserve(sections_.size());
  for (const SharedBytes& section : sections_) sections.push_back(section.bytes);
  sections[0] = manifest;
  return write_container(sections, emit);
}

}  // namespace tagline::core

#include "core/experiment/provenance.hpp"

#include <hwy/targets.h>

#include <filesystem>

#include "core/base/hash.hpp"
#include "core/base/installation.hpp"
#include "core/config/yaml.hpp"

namespace tagline::core::experiment {

void name_by_content(Node& path, const std::string& checksum) {
  path.text = path.text.substr(path.text.rfind('/') + 1) + " " + checksum;
}

void name_folder_by_content(Node& value) {
  const std::string folder = folder_or_name(value);
  if (!folder.starts_with('/')) return;
  std::map<std::string, std::string> checksums;
  std::error_code missing;
  for (const auto& file : std::filesystem::directory_iterator(folder, missing)) {
    checksums[file.path().filename()] = checksum_if_file(file.path());
  }
  value.text.clear();
  for (const auto& [name, checksum] : checksums)
    value.text += fmt::format("{} {}/", name, checksum);
}

Provenance::Provenance(const Experiment& experiment, const Plugins& plugins)
    : plugins_(&plugins), program_(checksum_of(runner_file())) {
  platform_.set("tagline", Node::scalar(tagline_version()));
  platform_.set("icu", Node::scalar(icu_version()));
  platform_.set("simd", Node::scalar(hwy::TargetName(hwy::SupportedAndGeneratedTargets().at(0))));
  for (const Arm& arm : experiment.arms) {
    for (Setting setting : arm.settings) {
      for_each_path(setting.pipeline, plugins, [&](const Node& path) {
        if (!files_.contains(path.text))
          files_[path.text] =
              checksum_of(why_unreadable_input(path.as_path()).empty() ? path.as_path()
                                                                       : path.as_existing_file());
      });
      for (const auto& name : setting.plugins) {
        if (plugin_records_.find(name) != nullptr) continue;
        Node& record = plugin_records_.set(name, Node::map());
        record.set("version", Node::scalar(plugins.find(name)->version()));
        record.set("checksum",
                   Node::scalar(join(transformed(plugins.find(name)->files(), checksum_of), " ")));
      }
    }
  }
}

std::string Provenance::key_of(const Setting& setting) const {
  Node all = setting.pipeline;
  for_each_path(all, *plugins_, [&](Node& path) { name_by_content(path, files_.at(path.text)); });
  for (Node& stage : all.find("stages")->items) {
    if (is_frozen(stage)) continue;
    for_each_folder(stage, *plugins_->find(stage.at("use").as_text()), name_folder_by_content);
  }
  all.erase("seed");  // each cell has its own
  all.set("platform", platform_);
  all.set("program", Node::scalar(program_));
  Node& used = all.set("plugins", Node::map());
  for (const auto& name : setting.plugins) used.set(name, plugin_records_.at(name));
  return fingerprint(to_yaml(all));
}

void Provenance::check_unchanged(const Setting& setting) const {
  Node pipeline = setting.pipeline;
  for_each_path(pipeline, *plugins_, [&](const Node& path) {
    if (checksum_of(path.text) == files_.at(path.text)) return;
    throw Failure("{}: has changed while the experiment ran; run it again", path.text);
  });
}

}  // namespace tagline::core::experiment

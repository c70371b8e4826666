#include "core/experiment/provenance.hpp"

#include <hwy/targets.h>

#include "core/base/hash.hpp"
#include "core/config/yaml.hpp"

namespace tagline::core::experiment {
namespace {

void visit_values(Node& owner, std::string_view key, const std::function<void(Node&)>& visit) {
  for (Node& value : owner.items) {
    if (value.key != key) continue;
    if (value.type == Node::Type::scalar) visit(value);
    for (Node& item : value.items) visit(item);
  }
}

}  // namespace

void for_each_path(Node& stage, const Plugin& plugin, const std::function<void(Node&)>& visit) {
  for (const tagline_option* option : stage_keys(plugin)) {
    if (option->type == TAGLINE_TYPE_PATH) visit_values(stage, option->name, visit);
  }
}

void for_each_path(Node& pipeline, const Plugins& plugins,
                   const std::function<void(Node&)>& visit) {
  visit_values(pipeline, "data", [&](Node& data) {
    for (const Split split : all_splits) visit_values(data, name_of(split), visit);
  });
  visit_values(pipeline, "stages", [&](Node& stage) {
    if (is_frozen(stage)) {
      visit_values(stage, "source", visit);
    } else if (const Plugin* plugin = plugins.find(stage.at("use").as_text())) {
      for_each_path(stage, *plugin, visit);
    }
  });
}

void name_by_content(Node& path, const std::string& checksum) {
  path.text = path.text.substr(path.text.rfind('/') + 1) + " " + checksum;
}

Provenance::Provenance(const Experiment& experiment, const Plugins& plugins)
    : plugins_(&plugins), program_(checksum_of("/proc/self/exe")) {
  platform_.set("tagline", Node::scalar(tagline_version()));
  platform_.set("icu", Node::scalar(icu_version()));
  platform_.set("simd", Node::scalar(hwy::TargetName(hwy::SupportedAndGeneratedTargets().at(0))));
  for (const Arm& arm : experiment.arms) {
    for (Setting setting : arm.settings) {
      for_each_path(setting.pipeline, plugins, [&](const Node& path) {
        if (!files_.contains(path.text)) files_[path.text] = checksum_of(path.as_existing_file());
      });
      for (const auto& name : setting.plugins) {
        if (plugin_records_.find(name) != nullptr) continue;
        Node& record = plugin_records_.set(name, Node::map());
        record.set("version", Node::scalar(plugins.find(name)->version()));
        record.set("checksum", Node::scalar(checksum_of(plugins.find(name)->path())));
      }
    }
  }
}

std::string Provenance::key_of(const Setting& setting) const {
  Node all = setting.pipeline;
  for_each_path(all, *plugins_, [&](Node& path) { name_by_content(path, files_.at(path.text)); });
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

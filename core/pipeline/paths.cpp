#include "core/pipeline/paths.hpp"

#include "core/pipeline/pipeline.hpp"

namespace tagline::core {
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

void for_each_folder(Node& stage, const Plugin& plugin, const std::function<void(Node&)>& visit) {
  for (const tagline_option* option : plugin.options()) {
    if ((option->flags & TAGLINE_OPTION_OR_FOLDER) != 0) visit_values(stage, option->name, visit);
  }
}

}  // namespace tagline::core

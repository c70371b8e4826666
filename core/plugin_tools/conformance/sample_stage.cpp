#include "core/plugin_tools/conformance/sample_stage.hpp"

#include <algorithm>

#include "core/base/installation.hpp"
#include "core/config/yaml.hpp"

namespace tagline::core {
namespace {

// Null for a file, which cannot be made up.
Node stand_in(const tagline_option& option) {
  if (option.type >= TAGLINE_TYPE_PATH) return {};
  std::string text = option.choices != nullptr ? split(option.choices, '|').at(0) : "sample";
  if (option.type == TAGLINE_TYPE_BOOL) text = "false";
  if (option.type == TAGLINE_TYPE_INTEGER || option.type == TAGLINE_TYPE_REAL) {
    const bool is_bounded = option.minimum < option.maximum;
    text = fmt::format("{}", is_bounded ? std::clamp(1.0, option.minimum, option.maximum) : 1);
  }
  if (option.shape != TAGLINE_SHAPE_MAP) return Node::scalar(text);
  Node map = Node::map();
  for (const char* key : {"first", "second"}) map.set(key, Node::scalar(text));
  return map;
}

SampleStage create(const Plugin& plugin, const Node& lender, const std::vector<Override>& given) {
  Node entry = Node::map();
  entry.key = plugin.tokenizer() != nullptr ? "word" : "stage";
  for (const tagline_option* option : plugin.options()) {
    if (const Node* lent = lender.find(option->name)) {
      entry.set(option->name, *lent);
    } else if ((option->flags & TAGLINE_OPTION_REQUIRED) != 0 && option->default_value == nullptr) {
      entry.set(option->name, stand_in(*option));
    }
  }
  for (const Override& change : given) apply(change, entry);
  const StageSetup setup{entry.key, {}, resolve_options(plugin, entry), "en", {"word"}};
  check_option_files(plugin, setup.options);
  const HostedStage accepted(plugin, setup, Context());
  return {setup, entry};
}

}  // namespace

SampleStage sample_stage(const Plugin& plugin, const std::vector<Override>& given) {
  try {
    return create(plugin, Node::map(), given);
  } catch (const Failure&) {
    const Node starter = read_yaml(data_folder() + "/pipelines/starter.yaml");
    for (const Node& lender : starter.at("stages").as_map()) {
      try {
        return create(plugin, lender, given);
      } catch (const Failure&) {
        continue;
      }
    }
    throw;
  }
}

}  // namespace tagline::core

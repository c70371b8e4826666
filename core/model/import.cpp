#include "core/model/import.hpp"

#include "core/config/yaml.hpp"
#include "core/model/model.hpp"

namespace tagline::core {
namespace {

ModelFile import_with(const Plugin& plugin, const SharedBytes& bytes, const std::string& name,
                      const Plugins& plugins, const Context& context) {
  const Node settings = parse_yaml(plugin.importer()->pipeline, {.name = name, .has_lines = false});
  auto pipeline = std::make_unique<Pipeline>(settings, plugins, context);
  const auto& stages = pipeline->stages();
  if (stages.size() != 1 || stages[0].hosted->plugin().name() != plugin.name()) {
    throw Failure(
        "the plugin {} is faulty: the pipeline that it imports into must be one stage, "
        "of its own",
        plugin.path());
  }
  HostedStage& stage = *stages[0].hosted;
  stage.load(stage.convert(bytes, context), context);
  // Through its bytes, so that it is in every way a model that has been saved.
  std::string saved;
  Model(std::move(pipeline), {}, plugins, "-").file().write([&](auto piece) { saved += piece; });
  return {aligned_copy({saved}), name};
}

}  // namespace

const Plugin* importer_of(std::string_view bytes, const Plugins& plugins) {
  for (const auto& name : plugins.names()) {
    const Plugin* plugin = plugins.find(name);
    if (plugin->importer() != nullptr && bytes.starts_with(plugin->importer()->signature)) {
      return plugin;
    }
  }
  return nullptr;
}

ModelFile read_or_import(const SharedBytes& bytes, const std::string& name, const Plugins& plugins,
                         const Context& context) {
  if (looks_like_container(bytes.bytes)) return {bytes, name};
  if (const Plugin* plugin = importer_of(bytes.bytes, plugins)) {
    return import_with(*plugin, bytes, name, plugins, context);
  }
  return {bytes, name};  // which says what the file is not
}

}  // namespace tagline::core

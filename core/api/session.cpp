#include "core/api/session.hpp"

#include <filesystem>
#include <utility>

#include "core/base/output_file.hpp"
#include "core/model/import.hpp"
#include "core/train/trainer.hpp"

namespace tagline::core {
namespace {

Model open_pipeline(const std::string& name, const std::string& pipeline,
                    const std::vector<Override>& overrides, const Plugins& plugins,
                    const Context& context) {
  auto wired = std::make_unique<Pipeline>(read_pipeline(pipeline, overrides, plugins).settings,
                                          plugins, context);
  const bool is_text = is_pipeline_text(pipeline);
  if (needs_corpora(*wired)) {
    if (is_text) throw Failure("the pipeline has stages that must learn first; train it");
    throw Failure("{0}: has stages that must learn first: tagline train {0} -o MODEL", name);
  }
  check_stage_files(*wired);
  Trainer(*wired, {}, context).train();
  return {std::move(wired), {}, plugins, is_text ? "-" : pipeline};
}

Model open_with(const std::string& name, const std::vector<Override>& overrides,
                const Plugins& plugins, const Context& context) {
  if (is_pipeline_text(name)) return open_pipeline(name, name, overrides, plugins, context);
  const std::string path = is_recipe(name) ? find_pipeline(Node::scalar(name)) : name;
  const SharedBytes file = load_file(path);
  const bool is_named_as_pipeline = path.ends_with(".yaml") || path.ends_with(".yml");
  if (!is_named_as_pipeline || looks_like_container(file.bytes)) {
    return {read_or_import(file, path, plugins, context), overrides, plugins, context, path};
  }
  return open_pipeline(name, path, overrides, plugins, context);
}

}  // namespace

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code missing;
  if (std::filesystem::equivalent(input, output, missing)) {
    throw Failure("{}: is an input of this pipeline; give the model another name", output);
  }
}

Session::Session(std::uint32_t threads, Listener listener, const Names& plugin_paths,
                 std::vector<Override> changes, std::shared_ptr<PluginProvider> provider)
    : context(threads, std::move(listener)),
      plugins(plugin_paths, context.warner(), std::move(provider)),
      overrides(std::move(changes)) {}

PipelineFile Session::read(const std::string& pipeline) const {
  return read_pipeline(
      is_pipeline_text(pipeline) ? pipeline : find_pipeline(Node::scalar(pipeline)), overrides,
      plugins, main_data);
}

void Session::check_model_output(const std::string& path) const {
  OutputFile::check(path);
  refuse_to_destroy(path, "a tagline model", [&](std::string_view bytes) {
    return looks_like_container(bytes) || importer_of(bytes, plugins) != nullptr;
  });
}

std::unique_ptr<Pipeline> Session::prepare(const std::string& pipeline,
                                           const std::string& output) const {
  const auto [settings, paths] = read(pipeline);
  auto wired = std::make_unique<Pipeline>(settings, plugins, context);
  for (const auto& path : paths) refuse_to_overwrite(path, output);
  for (const Node& entry : wired->resolved().at("stages").items) {
    if (is_frozen(entry)) refuse_to_overwrite(entry.at("source").text, output);
  }
  for (const auto& file : check_stage_files(*wired)) refuse_to_overwrite(file, output);
  for (const auto& name : wired->data_names()) {
    const DataSpec spec = wired->data(name);
    for (const auto& [split, files] : spec.files) {
      for (const auto& file : files) refuse_to_overwrite(file.path, output);
    }
  }
  check_model_output(output);
  wired->warn_of_unused_stages(context);
  return wired;
}

std::uint64_t Session::train(const std::string& pipeline, const std::string& output) const {
  auto wired = prepare(pipeline, output);
  const Corpora corpora = load_corpora(*wired, context);
  Trainer(*wired, corpora, context).train();
  return Model(std::move(wired), corpora, plugins, output).save(output);
}

Model Session::open(const std::string& path, std::optional<std::uint32_t> nbest) const {
  Model model = open_with(path, overrides, plugins, context);
  if (!nbest) return model;
  auto changes = nbest_overrides(model.pipeline(), *nbest);
  if (changes.empty()) throw Failure("--nbest: no stage of this model ranks its answers");
  changes.insert(changes.begin(), overrides.begin(), overrides.end());
  return open_with(path, changes, plugins, context);
}

LabelCheck Session::check_labels(const std::string& pipeline) const {
  const Pipeline wired(read(pipeline).settings, plugins, context);
  return core::check_labels(wired, load_corpora(wired, context), plugins, context);
}

Model Session::open_unchanged(const std::string& path) const {
  return open_with(path, {}, plugins, context);
}

Model Session::open(const SharedBytes& file) const {
  return {read_or_import(file, "the bytes", plugins, context), overrides, plugins, context};
}

}  // namespace tagline::core

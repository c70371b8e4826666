#include "core/train/continuation.hpp"

#include <algorithm>

#include "core/pipeline/conventions.hpp"

namespace tagline::core {
namespace {

bool same_value(const Node& a, const Node& b) {
  return a.text == b.text && std::ranges::equal(a.items, b.items, [](const Node& x, const Node& y) {
           return x.key == y.key && same_value(x, y);
         });
}

// The first key by which a stage differs from the saved one of its name; empty if there is none.
// Files are not compared, since they may have moved.
std::string changed_key(const HostedStage& stage, const ModelFile& file) {
  const Node& record = file.manifest().at("stages").at(stage.name());
  if (record.at("plugin").as_text() != stage.plugin().name()) return "use";
  const Node saved = file.origin_of(stage.name()).at("options");
  for (const tagline_option* option : stage.plugin().options()) {
    if ((option->flags & TAGLINE_OPTION_RUN_TIME) != 0 || option->type == TAGLINE_TYPE_PATH ||
        option->type == TAGLINE_TYPE_FILE_TEXT) {
      continue;
    }
    // Its default has changed, and it changes no layer.
    if (std::string_view(option->name) == names_option) continue;
    // A model lacks the options that its plugin has gained since.
    const Node* before = saved.find(option->name);
    const Node* now = stage.setup().options.find(option->name);
    if (before == nullptr && (now == nullptr || option->default_value != nullptr)) continue;
    if (before == nullptr || now == nullptr || !same_value(*before, *now)) return option->name;
  }
  return {};
}

}  // namespace

Continuation::Continuation(const Pipeline& pipeline) {
  for (const std::size_t index : pipeline.wiring().order()) {
    const PipelineStage& stage = pipeline.stages()[index];
    if (!stage.continue_from) continue;
    const std::string path = stage.continue_from->as_existing_file();
    const ModelFile file(load_file(path), path);
    const Names names = file.manifest().at("stages").keys();
    if (!contains(names, stage.name())) {
      throw stage.continue_from->place.failure("{} has no stage '{}' to continue{}", path,
                                               stage.name(), suggest(stage.name(), names));
    }
    inherit(stage, file, false);
    Wants wants{{"word", TAGLINE_WANT_SYMBOLS}};
    pipeline.wiring().add_reads(index, wants);
    for (const Step& step : pipeline.wiring().plan(wants)) {
      const PipelineStage& input = pipeline.stages()[step.stage];
      if (input.frozen || input.continue_from || !contains(names, input.name())) continue;
      inherit_input(input, stage, file);
    }
  }
}

void Continuation::inherit(const PipelineStage& stage, const ModelFile& file, bool is_kept) {
  const Plugin& plugin = stage.hosted->plugin();
  Inherited inherited{.is_kept = is_kept};
  if (plugin.needs_blob() ||
      file.manifest().at("stages").at(stage.name()).find("section") != nullptr) {
    inherited.blob = file.blob_of(stage.name(), plugin);
    inherited.calibration = file.calibration_of(stage.name(), plugin);
  }
  stages_[stage.name()] = std::move(inherited);
}

void Continuation::inherit_input(const PipelineStage& input, const PipelineStage& reader,
                                 const ModelFile& file) {
  const Plugin& plugin = input.hosted->plugin();
  const std::string changed = changed_key(*input.hosted, file);
  const bool is_fitted = input.learn || input.learns_from(TAGLINE_LEARNS_FROM_TEXT);
  if (input.learn && input.learn == reader.learn && plugin.trainer()->can_continue != 0 &&
      changed != "use") {
    return inherit(input, file, false);
  }
  if (!changed.empty()) {
    const std::string message = fmt::format(
        "{}stage '{}' continues from {}, where the stage '{}' that it reads had another '{}'; set "
        "it as it was, which 'tagline inspect' shows",
        input.hosted->setup().place.prefix(), reader.name(), reader.continue_from->text,
        input.name(), changed);
    if (is_fitted && plugin.needs_blob()) {
      throw Failure("{}, or rename the stage to have it learnt anew", message);
    }
    warnings_.push_back(message + ", unless the change is meant");
  }
  if (is_fitted && changed != "use" && !stages_.contains(input.name())) inherit(input, file, true);
}

bool Continuation::keeps(const std::string& stage) const {
  return stages_.contains(stage) && stages_.at(stage).is_kept;
}

void Continuation::restore(HostedStage& stage, const Context& context) const {
  const Inherited& saved = stages_.at(stage.name());
  if (!saved.blob) return;
  stage.load(*saved.blob, context);
  if (saved.calibration) stage.load_calibration(*saved.calibration, context);
  context.note(fmt::format("{} ({}): kept from the model that is continued", stage.name(),
                           stage.plugin().name()));
}

std::optional<Blob> Continuation::blob_of(const std::string& stage) const {
  return stages_.contains(stage) ? stages_.at(stage).blob : std::nullopt;
}

std::optional<Blob> Continuation::calibration_of(const std::string& stage) const {
  return stages_.contains(stage) ? stages_.at(stage).calibration : std::nullopt;
}

}  // namespace tagline::core

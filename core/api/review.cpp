// The public library's view of mistakes: a model's, the reasons for them, and the annotators'.
#include <charconv>

#include "core/api/errors.hpp"
#include "core/api/model_state.hpp"

namespace tagline::runner {
namespace {

Place public_place(const core::FilePlace& place) { return {place.file, place.line}; }

Mistake public_mistake(const core::LabelError& error) {
  return {std::string(name_of(error.kind)),
          error.layer,
          public_place(error.place),
          error.before,
          error.text,
          error.after,
          error.gold,
          error.predicted,
          error.gold_text,
          error.predicted_text,
          error.score};
}

Inconsistency public_inconsistency(const core::Inconsistency& phrase) {
  return {phrase.layer, phrase.text, core::transformed(phrase.uses, [](const auto& use) {
            return Inconsistency::Use{use.label, use.count,
                                      core::transformed(use.places, public_place)};
          })};
}

// Stages report it under "units", then the unit's number, its label and the feature.
std::vector<Evidence> evidence_in(const core::Diagnostics& diagnostics) {
  std::vector<Evidence> all;
  for (const auto& [path, weight] : diagnostics.numbers) {
    if (path.size() != 4 || path[0] != "units") continue;
    Evidence& one = all.emplace_back(0, path[2], path[3], static_cast<float>(weight));
    std::from_chars(path[1].data(), path[1].data() + path[1].size(), one.token);
  }
  return all;
}

}  // namespace

std::vector<Mistake> Model::mistakes(const TestData& data) const {
  return with_public_errors([&] {
    std::vector<Mistake> all;
    for (const core::Score& score : state_->session.evaluate(state_->model, test_data_of(data))) {
      if (!core::has_errors_to_list(score)) continue;
      std::ranges::transform(find_errors(score), std::back_inserter(all), public_mistake);
    }
    return all;
  });
}

std::map<std::string, std::vector<Evidence>> Model::explain(std::string_view text,
                                                            std::uint32_t top) const {
  return with_public_errors([&] {
    const core::Pipeline& pipeline = state_->model.pipeline();
    const core::Context& context = state_->session.context;
    core::Names names;
    std::vector<const core::PipelineStage*> stages;
    for (const Layer& layer : state_->layers) {
      const core::PipelineStage* stage = pipeline.source_of(layer.name);
      if (stage == nullptr || !pipeline.wiring().view_of(stage - pipeline.stages().data()).empty())
        continue;
      names.push_back(layer.name);
      stages.push_back(stage);
    }
    const std::string own(text);
    core::Documents documents = read_batch(std::span(&own, 1), 0, state_->inputs);
    core::StageScratch scratch;
    const core::LayerSet columns = take_columns(documents, pipeline.tokenizer(), scratch, context);
    std::map<std::string, std::vector<Evidence>> all;
    for (auto name = names.begin();
         const auto& each : core::explain(pipeline, stages, columns, top, context))
      all[*name++] = evidence_in(each);
    return all;
  });
}

LabelCheck check_labels(const std::string& pipeline, const Options& options) {
  return with_public_errors([&] {
    const auto [suspects, inconsistencies] = session_of(options).check_labels(pipeline);
    return LabelCheck{core::transformed(suspects, public_mistake),
                      core::transformed(inconsistencies, public_inconsistency)};
  });
}

}  // namespace tagline::runner

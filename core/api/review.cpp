// The public library's steps after training: errors, explanations, label checks, selection, and
// experiments.
#include <charconv>

#include "core/api/errors.hpp"
#include "core/api/model_state.hpp"
#include "core/report/folder.hpp"
#include "core/review/selection.hpp"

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
    std::map<std::string, const core::PipelineStage*> stages;
    core::Wants wants;
    for (const Layer& layer : state_->layers) {
      const core::PipelineStage* stage = pipeline.source_of(layer.name);
      if (stage == nullptr || !pipeline.wiring().view_of(stage - pipeline.stages().data()).empty())
        continue;
      pipeline.wiring().add_reads(stage - pipeline.stages().data(), wants);
      stages[layer.name] = stage;
    }
    const std::string own(text);
    core::Documents documents = read_batch(std::span(&own, 1), 0, state_->inputs);
    core::StageScratch scratch;
    const core::LayerSet columns = take_columns(documents, pipeline.tokenizer(), scratch, context);
    const core::LayerSet layers = core::Labeller(pipeline, wants, context).label(columns);
    std::map<std::string, std::vector<Evidence>> all;
    for (const auto& [name, stage] : stages)
      all[name] =
          evidence_in(stage->hosted->explain(layers, columns.find("word")->get(), top, context));
    return all;
  });
}

struct Selection::State {
  template <class Input>
  void add(std::span<const Input> documents) {
    const auto label = [&](core::Documents batch) {
      core::LayerSet labelled = selection.label(batch);
      return std::pair(std::move(batch), std::move(labelled));
    };
    model->for_each_batch(documents, count, label, [&](auto& result) {
      // Each document's number stands for its line.
      core::Documents& batch = result.first;
      batch.token_lines.clear();
      for (std::uint64_t& line : batch.first_lines) line = count++;
      selection.add(batch, result.second);
    });
  }

  std::shared_ptr<const Model::State> model;
  core::Selection selection;
  std::uint64_t count = 0;
};

Selection::Selection(const Model& model, std::uint32_t count)
    : state_(with_public_errors([&] {
        const Model::State& own = *model.state_;
        return std::shared_ptr<State>(
            new State{model.state_,
                      {own.model, core::transformed(*own.shown, &core::ShownLayer::name), count,
                       own.session.context}});
      })) {}

void Selection::add(const std::vector<std::string>& texts) {
  with_public_errors([&] { state_->add<std::string>(texts); });
}

void Selection::add(const std::vector<Tokenized>& documents) {
  with_public_errors([&] { state_->add<Tokenized>(documents); });
}

std::vector<Selection::Sentence> Selection::take() {
  return with_public_errors([&] {
    const auto [documents, layers] = state_->selection.take();
    std::vector<Sentence> all;
    if (documents.document_count() == 0) return all;
    for (auto& packed : Document::Packed::pack(documents, layers, state_->model->shown))
      all.push_back({Document(std::move(packed)), documents.first_lines[all.size()]});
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

std::vector<Winner> experiment(const std::string& file, const std::string& folder,
                               const Options& options) {
  return with_public_errors([&] {
    const core::Session session = session_of(options);
    std::vector<Winner> winners;
    core::report::run_into_folder(
        {file, session.overrides, folder, folder + "/cache"}, session.plugins, session.context,
        [&](const auto& /*results*/, const std::vector<core::report::Winner>& found) {
          for (const auto& [arm, trial, path] : found) {
            const auto& [layer, metric, score] = trial->verdict;
            winners.push_back(
                {arm->variant, arm->corpus, trial->setting, layer, metric, score, path});
          }
        });
    return winners;
  });
}

}  // namespace tagline::runner

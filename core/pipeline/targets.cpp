// Which of a pipeline's layers are scored, and which are shown.
#include <algorithm>
#include <utility>

#include "core/data/joint_columns.hpp"
#include "core/pipeline/pipeline.hpp"

namespace tagline::core {
namespace {

const Read* restated_by(const PipelineStage& stage) {
  for (const Read& read : stage.hosted->reads()) {
    if (read.has(TAGLINE_READ_RESTATED)) return &read;
  }
  return nullptr;
}

GoldColumn gold_restated_by(const PipelineStage& stage, GoldColumn gold) {
  if (!is_joint(gold.column)) return gold;
  if (!contains(columns_in(gold.column), stage.name())) {
    throw stage.hosted->setup().place.failure(
        "stage '{}' takes the column of its own name from '{}'; rename it, or add that column to "
        "'learn'",
        stage.name(), gold.column);
  }
  gold.column = stage.name();
  return gold;
}

// Whether it is a first pass: a later stage learns the same gold, and it serves only as features
// for such stages.
bool is_draft(const Wiring& wiring, const std::vector<PipelineStage>& stages,
              const Target& target) {
  const std::size_t writer = *wiring.find(target.layer)->stage;
  bool is_read = false;
  bool is_learnt_again = false;
  for (const std::size_t index : wiring.order()) {
    const PipelineStage& stage = stages[index];
    const bool reads_it = std::ranges::any_of(stage.hosted->reads(), [&](const Read& read) {
      const auto* layer = wiring.find(read.layer);
      return index != writer && layer != nullptr && layer->stage == writer;
    });
    if (reads_it && stage.learn && stage.learn != target.gold) return false;
    is_read = is_read || reads_it;
    is_learnt_again = is_learnt_again || (is_read && stage.learn == target.gold);
  }
  return is_learnt_again;
}

}  // namespace

// Scores go by their layer's name, so each layer has one evaluator.
void Pipeline::check_evaluators() const {
  Names claimed;
  bool has_general = false;
  for (const PipelineStage& stage : stages_) {
    const bool is_general = stage.hosted->plugin().evaluator() != nullptr && stage.compare.empty();
    if (is_general && std::exchange(has_general, true)) {
      throw stage.hosted->setup().place.failure(
          "stage '{}' would score the same layers as an earlier one; give it 'compare'",
          stage.name());
    }
    for (const Target& target : stage.compare) {
      const auto* layer = wiring_->find(target.layer);
      if (layer == nullptr || !layer->view.empty()) {
        throw target.gold.place.failure("there is no layer '{}' of the sentences to compare{}",
                                        target.layer, suggest(target.layer, wiring_->layers()));
      }
      if (contains(claimed, target.layer)) {
        throw target.gold.place.failure(
            "'{}' is compared twice; to score it on other data, give 'tagline eval' that file",
            target.layer);
      }
      claimed.push_back(target.layer);
    }
  }
}

std::vector<Target> Pipeline::targets() const {
  std::vector<Target> targets = all_targets();
  std::erase_if(targets, [&](const Target& target) {
    return std::ranges::count(empty_columns_, target.gold) > 0;
  });
  return targets;
}

std::vector<Target> Pipeline::all_targets() const {
  std::vector<Target> targets;
  for (const std::size_t index : wiring_->order()) {
    const PipelineStage& stage = stages_[index];
    const auto* layer = wiring_->find(stage.name());
    if (layer == nullptr || layer->kinds == TAGLINE_ATTRIBUTES) continue;
    if (stage.derived && !layer->view.empty()) continue;
    // Of what is learnt through a label source, only whole values are like the label source's own
    // gold.
    if (wiring_->is_derived_gold(stage.name()) || (stage.derived && layer->kinds != TAGLINE_VALUES))
      continue;
    if (stage.learn) {
      targets.push_back({stage.name(), *stage.learn});
    } else if (const Read* restated = restated_by(stage)) {
      const std::string writer = restated->layer.substr(0, restated->layer.find('.'));
      const auto source = std::ranges::find(targets, writer, &Target::layer);
      if (source == targets.end() || wiring_->find(source->layer)->view != layer->view) continue;
      // From a port, such as `label.spans`, it is one more result of that stage.
      source->is_intermediate = source->is_intermediate || writer == restated->layer;
      targets.push_back({stage.name(), gold_restated_by(stage, source->gold)});
    }
  }
  std::erase_if(targets, [&](const Target& target) {
    return !target.is_intermediate && is_draft(*wiring_, stages_, target);
  });
  return targets;
}

bool Pipeline::is_restated(const std::string& layer) const {
  return std::ranges::any_of(stages_, [&](const PipelineStage& stage) {
    const Read* read = restated_by(stage);
    return read != nullptr && read->layer == layer && !stage.is_private();
  });
}

const PipelineStage* Pipeline::source_of(const std::string& layer) const {
  const auto* info = wiring_->find(layer);
  if (info == nullptr || !info->stage) return nullptr;
  const Read* restated = restated_by(stages_[*info->stage]);
  return restated != nullptr ? source_of(restated->layer) : &stages_[*info->stage];
}

Names Pipeline::results() const {
  const auto all = all_targets();
  Names names;
  for (const std::size_t index : wiring_->order()) {
    const std::string& name = stages_[index].name();
    const auto* layer = wiring_->find(name);
    if (layer == nullptr || layer->kinds == TAGLINE_ATTRIBUTES || name == "word") continue;
    if (stages_[index].is_private()) continue;
    if (stages_[index].frozen && layer->view.empty()) {
      if (!is_restated(name)) names.push_back(name);
      continue;
    }
    const auto target = std::ranges::find(all, name, &Target::layer);
    if (target != all.end() && std::ranges::count(empty_columns_, target->gold) > 0) continue;
    const bool is_used = std::ranges::any_of(stages_[index].hosted->ports(), [&](const Port& port) {
      return wiring_->is_read(port.layer) || wiring_->is_derived_gold(port.layer);
    });
    // What is learnt on a derived view is a step on the way, if a later stage takes it up.
    const bool is_goal = target != all.end() && layer->view.empty();
    if (is_goal ? !target->is_intermediate : !is_used) names.push_back(name);
  }
  if (!names.empty()) return names;
  for (const auto& name : wiring_->layers()) {
    if (wiring_->find(name)->kinds == TAGLINE_SPANS) names.push_back(name);
  }
  return names;
}

void Pipeline::warn_of_unused_stages(const Context& context) const {
  Wants wants;
  for (const auto& name : results()) wants[name] = TAGLINE_WANT_SCORES;
  for (const Target& target : targets()) wants[target.layer] = TAGLINE_WANT_SCORES;
  std::vector<bool> is_used(stages_.size());
  for (std::size_t index = 0; index < stages_.size(); ++index) {
    const Plugin& plugin = stages_[index].hosted->plugin();
    is_used[index] = plugin.tokenizer() != nullptr || plugin.evaluator() != nullptr ||
                     plugin.teacher() != nullptr;
    if (is_used[index]) wiring_->add_reads(index, wants, true);
    for (const Target& target : stages_[index].compare) wants[target.layer] = TAGLINE_WANT_SCORES;
  }
  for (const Step& step : wiring_->plan(wants)) is_used[step.stage] = true;
  for (const std::size_t index : wiring_->order()) {
    const PipelineStage& stage = stages_[index];
    if (is_used[index] || stage.is_private()) continue;
    context.warn(stage.hosted->setup()
                     .place
                     .failure("stage '{}' has no effect, as no result depends on it; read it in a "
                              "tagger's 'features', show it with --layers, or remove it",
                              stage.name())
                     .what());
  }
}

}  // namespace tagline::core

#include "core/pipeline/wiring.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tagline::core {
namespace {

std::string describe_kinds(std::uint32_t kinds) {
  Names names;
  for (const Kind kind : all_kinds) {
    if ((kinds & static_cast<std::uint32_t>(kind)) != 0) names.emplace_back(name_of(kind));
  }
  if (names.size() < 2) return join(names);
  return join(Names(names.begin(), names.end() - 1)) + " or " + names.back();
}

std::string describe_view(const std::string& view) {
  return view.empty() ? "the sentences" : fmt::format("the view that '{}' creates", view);
}

}  // namespace

Wiring::Wiring(std::vector<const HostedStage*> stages, const Names& inputs)
    : stages_(std::move(stages)), views_(stages_.size()) {
  for (const auto& input : inputs) layers_[input].kinds = TAGLINE_LABELS | TAGLINE_ATTRIBUTES;
  layers_["word"].kinds = layers_[written_words].kinds = TAGLINE_LABELS;
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    const auto& ports = stages_[stage]->ports();
    for (std::size_t port = 0; port < ports.size(); ++port) {
      const std::string& layer = ports[port].layer;
      if (layers_.contains(layer) &&
          (layer != "word" || stages_[stage]->plugin().tokenizer() == nullptr)) {
        throw stages_[stage]->setup().place.failure(
            "'{}' is an input, so no stage may write it; rename the stage{}", layer,
            layer == "word" ? ", or use a tokenizer" : ", or take it out of 'inputs'");
      }
      layers_[layer] = {stage, port, readable_as(ports[port].kind)};
    }
  }
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) check_reads(stage);
  std::vector<std::size_t> path;
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    if (stages_[stage]->plugin().teacher() != nullptr) visit(stage, path);
  }
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) visit(stage, path);
  for (const std::size_t stage : order_) assign_views(stage);
}

const Wiring::LayerInfo* Wiring::find(std::string_view layer) const {
  const auto found = layers_.find(layer);
  return found == layers_.end() ? nullptr : &found->second;
}

Names Wiring::layers() const {
  Names names;
  for (const auto& [name, info] : layers_) {
    if (name != written_words && name.find('/') == std::string::npos) names.push_back(name);
  }
  return names;
}

bool Wiring::is_read(std::string_view layer) const {
  return std::ranges::any_of(stages_, [&](const HostedStage* stage) {
    return std::ranges::count(stage->reads(), layer, &Read::layer) > 0;
  });
}

bool Wiring::is_derived_gold(std::string_view layer) const {
  const LayerInfo* info = find(layer);
  return info != nullptr && info->stage && stages_[*info->stage]->plugin().teacher() != nullptr;
}

std::optional<std::size_t> Wiring::writer_of(const Read& read, std::size_t reader) const {
  const LayerInfo* layer = find(read.layer);
  // A tokenizer reads the words as written, which the input brings.
  if (layer == nullptr || stages_[reader]->plugin().tokenizer() != nullptr) return std::nullopt;
  return layer->stage;
}

void Wiring::check_reads(std::size_t stage) const {
  const std::string& name = stages_[stage]->name();
  for (const Read& read : stages_[stage]->reads()) {
    const LayerInfo* layer = find(read.layer);
    if (layer == nullptr && !read.has(TAGLINE_READ_OPTIONAL)) {
      const std::string hint = suggest(read.layer, layers());
      throw read.place.failure(
          "stage '{}' reads layer '{}', which nothing writes{}", name, read.layer,
          hint.ends_with('?') ? hint : hint + "; if the input brings it, list it under 'inputs'");
    }
    if (is_derived_gold(read.layer)) {
      throw read.place.failure(
          "stage '{}' reads '{}', which exists only in training; name it in 'learn' or 'train_on'",
          name, read.layer);
    }
    if (layer != nullptr && (layer->kinds & read.kinds) == 0) {
      throw read.place.failure("stage '{}' needs {}, but layer '{}' holds {}", name,
                               describe_kinds(read.kinds), read.layer,
                               describe_kinds(layer->kinds));
    }
  }
}

void Wiring::visit(std::size_t stage, std::vector<std::size_t>& path) {
  if (std::ranges::count(order_, stage) > 0) return;
  path.push_back(stage);
  for (const Read& read : stages_[stage]->reads()) {
    const auto writer = writer_of(read, stage);
    if (!writer) continue;
    if (auto step = std::ranges::find(path, *writer); step != path.end()) {
      Names cycle;
      for (; step != path.end(); ++step) cycle.push_back(stages_[*step]->name());
      throw read.place.failure("stages read one another in a cycle: {} -> {}; remove one read",
                               join(cycle, " -> "), cycle.front());
    }
    visit(*writer, path);
  }
  path.pop_back();
  order_.push_back(stage);
}

void Wiring::assign_views(std::size_t stage) {
  const Read* first = nullptr;
  for (const Read& read : stages_[stage]->reads()) {
    const LayerInfo* layer = find(read.layer);
    if (layer == nullptr || read.has(TAGLINE_READ_ANY_VIEW)) continue;
    if (first == nullptr) {
      first = &read;
      views_[stage] = layer->view;
    } else if (layer->view != views_[stage]) {
      throw read.place.failure(
          "stage '{}' reads '{}', which is on {}, and '{}', which is on {}; they must share a view",
          stages_[stage]->name(), first->layer, describe_view(views_[stage]), read.layer,
          describe_view(layer->view));
    }
  }
  for (const Port& port : stages_[stage]->ports()) {
    layers_[port.layer].view =
        port.rows == TAGLINE_ROWS_OF_NEW_VIEW ? stages_[stage]->name() : views_[stage];
  }
}

void Wiring::add_reads(std::size_t stage, Wants& wants, bool wants_scores) const {
  for (const Read& read : stages_[stage]->reads()) {
    if (!writer_of(read, stage) || (read.has(TAGLINE_READ_FOR_SCORES) && !wants_scores)) continue;
    const bool scores = read.has(TAGLINE_READ_SCORES | TAGLINE_READ_FOR_SCORES);
    std::uint8_t& level = wants[read.layer];
    level = std::max<std::uint8_t>(level, scores ? TAGLINE_WANT_SCORES : TAGLINE_WANT_SYMBOLS);
  }
}

Plan Wiring::plan(Wants wants, const Names& given) const {
  Plan plan;
  for (const std::size_t stage : std::views::reverse(order_)) {
    Step step{stage};
    std::uint8_t most = TAGLINE_WANT_NOTHING;
    for (const Port& port : stages_[stage]->ports()) {
      step.wanted.push_back(contains(given, port.layer) ? 0 : wants[port.layer]);
      most = std::max(most, step.wanted.back());
    }
    if (most == TAGLINE_WANT_NOTHING) continue;
    add_reads(stage, wants, most == TAGLINE_WANT_SCORES);
    plan.push_back(std::move(step));
  }
  std::ranges::reverse(plan);
  return plan;
}

}  // namespace tagline::core

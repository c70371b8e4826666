#include "core/eval/score.hpp"

#include <algorithm>
#include <map>
#include <tagline/labels/tags.hpp>
#include <utility>

#include "core/batch/span_tags.hpp"
#include "core/data/joint_columns.hpp"
#include "core/data/label_columns.hpp"

namespace tagline::core {

std::unique_ptr<HostedStage> default_evaluator(const Node& options, const Plugins& plugins,
                                               const Context& context) {
  const Plugin* plugin = plugins.find_default([](const Plugin& each) { return each.evaluator(); });
  if (plugin == nullptr)
    throw Failure("no installed plugin is able to evaluate; see 'tagline plugin list'");
  return std::make_unique<HostedStage>(
      *plugin, StageSetup{plugin->name(), {}, resolve_options(*plugin, options), "und"}, context);
}

std::vector<Score> assign_evaluators(const Pipeline& pipeline, const Plugins& plugins,
                                     const Context& context) {
  std::vector<Score> scores;
  std::shared_ptr<const HostedStage> general;
  for (const PipelineStage& stage : pipeline.stages()) {
    if (stage.hosted->plugin().evaluator() == nullptr) continue;
    const std::shared_ptr<const HostedStage> borrowed(std::shared_ptr<void>(), stage.hosted.get());
    if (stage.compare.empty() && !general) general = borrowed;
    for (const Target& target : stage.compare) scores.push_back({target, borrowed});
  }
  if (!general && !scores.empty()) return scores;
  if (!general) general = default_evaluator(Node::map(), plugins, context);
  const std::vector<Target> targets = pipeline.targets();
  for (const Target& target : targets) {
    if (target.is_intermediate && is_joint(target.gold.column)) continue;
    const auto is_claimed = [&](const Score& score) { return score.target.layer == target.layer; };
    // It would be the gold itself, or be made from it.
    const auto is_given = [&](const Target& other) {
      return other.gold == target.gold &&
             contains(pipeline.provided_by(other.gold.data), other.layer);
    };
    if (std::ranges::none_of(scores, is_claimed) && std::ranges::none_of(targets, is_given)) {
      scores.push_back({target, general});
    }
  }
  return scores;
}

void attach(Score& score, const Pipeline& pipeline, std::shared_ptr<const Dataset> dataset,
            const LayerSet& predicted) {
  score.dataset = std::move(dataset);
  score.gold = gold_to_score(*score.dataset, score.target.gold.column);
  score.predicted = predicted.find(layer_to_score(pipeline, score.target.layer));
  const PipelineStage* tagger = pipeline.source_of(score.target.layer);
  const LayerPtr tags = tagger != nullptr ? predicted.find(tagger->name()) : nullptr;
  if (tags && has_token_scores(tags->get())) score.token_scores = tags;
}

std::vector<std::uint8_t> known_words(Layer words, std::span<const std::uint64_t> vocabulary) {
  std::vector<std::uint8_t> known;
  if (vocabulary.empty()) return known;
  for (const auto token : words.view().units()) {
    known.push_back(std::ranges::binary_search(vocabulary, words.hash(token)) ? 1 : 0);
  }
  return known;
}

LayerPtr gold_to_score(const Dataset& dataset, const std::string& column) {
  LayerPtr gold = dataset.columns().find(column);
  if (has_inner_spans(gold)) return all_spans(gold, true);
  if (gold->get().kind() != Kind::values) return gold;
  const auto hashes = dataset.sentence_hashes();
  std::map<std::uint64_t, std::vector<std::uint32_t>> cases;
  for (const auto record : dataset.view().sequences()) {
    for (const auto item : gold->get().items(record)) cases[hashes[record]].push_back(item);
  }
  LayerData pooled{.kind = Kind::values};
  for (const std::uint64_t hash : hashes) {
    for (const auto item : std::exchange(cases[hash], {})) {
      pooled.symbols.push_back(pooled.dictionary.intern(gold->get().name(item)));
    }
    pooled.end_row();
  }
  return seal(std::move(pooled), gold->view());
}

LayerPtr quoted_if_text(const std::string& column, const LayerPtr& layer) {
  if (!is_text_column(column) || layer->get().kind() != Kind::labels) return layer;
  LayerData data{.symbols = layer->data().symbols, .values = layer->data().values};
  const Dictionary strings = layer->get().dictionary();
  for (const Symbol symbol : strings.symbols()) {
    data.dictionary.intern(strings[symbol] == "_" ? std::string(labels::unknown_label)
                                                  : fmt::format("'{}'", strings[symbol]));
  }
  return seal(std::move(data), layer->view());
}

void count(Score& score, std::span<const std::uint8_t> known, const Context& context) {
  const std::string& column = score.target.gold.column;
  score.counts = score.evaluator->count(quoted_if_text(column, score.gold),
                                        quoted_if_text(column, score.predicted), known, context);
}

void fill_in(Score& score, std::span<const std::uint8_t> known, const Context& context) {
  count(score, known, context);
  const Layer counts = score.counts->get();
  score.diagnostics = score.evaluator->summarise(counts, sum_counts(counts), false, context);
  // There would be some for every lemma.
  if (is_text_column(score.target.gold.column))
    std::erase_if(score.diagnostics.numbers,
                  [](const auto& number) { return number.path.size() > 1; });
}

}  // namespace tagline::core

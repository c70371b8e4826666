#include "core/experiment/cell.hpp"

#include <algorithm>

#include "core/base/stopwatch.hpp"
#include "core/experiment/breakdown.hpp"
#include "core/experiment/stage_cache.hpp"
#include "core/pipeline/labeller.hpp"
#include "core/train/trainer.hpp"

namespace tagline::core::experiment {
namespace {

Wants wants_of(const Pipeline& pipeline, const std::vector<Score>& scores,
               const std::string& data) {
  Wants wants;
  for (const Score& score : scores) {
    if (score.target.gold.data != data) continue;
    wants[layer_to_score(pipeline, score.target.layer)] = TAGLINE_WANT_SYMBOLS;
  }
  return wants;
}

Counts to_counts(Layer layer) {
  Counts counts;
  for (const Symbol name : layer.dictionary().symbols()) {
    counts.names.emplace_back(layer.dictionary()[name]);
  }
  for (const auto sentence : layer.view().sequences()) {
    for (const auto item : layer.items(sentence)) {
      counts.columns.push_back(layer.symbol(item));
      counts.values.push_back(layer.value(item));
    }
    counts.row_starts.push_back(static_cast<std::uint32_t>(counts.columns.size()));
  }
  return counts;
}

std::vector<Diagnostics::Number> metrics_of(const Score& score, const Fixture& fixture) {
  const Layer counts = score.counts->get();
  const auto numbers = [&](bool brief) {
    return score.evaluator->summarise(counts, sum_counts(counts), brief, fixture.context).numbers;
  };
  return metrics_among(numbers(true), numbers(false), fixture.design.metrics);
}

class Cell {
 public:
  // Reads the data, and divides that of the reported layers.
  Cell(const Setting& setting, const Division& division, const Fixture& fixture)
      : setting_(&setting), fixture_(&fixture) {
    Node file = setting.pipeline;
    file.set("seed", Node::number(division.seed));
    pipeline_ = std::make_unique<Pipeline>(file, fixture.plugins, fixture.context);
    corpora_ = load_corpora(*pipeline_, fixture.context);
    for (const auto& [name, corpus] : corpora_) {
      for (const auto& column : corpus.empty_columns) pipeline_->skip_empty_column({name, column});
    }
    scores_ = reported_layers(*pipeline_, fixture);
    if (division.is_trial) scores_.erase(scores_.begin(), scores_.end() - 1);
    for (Score& score : scores_) {
      const GoldColumn& gold = score.target.gold;
      if (!tests_.contains(gold.data)) tests_[gold.data] = divide(corpora_.at(gold.data), division);
      score.dataset = tests_.at(gold.data).dataset;
      score.gold = gold_to_score(*score.dataset, gold.column);
      for (const auto& input : inputs_for(*pipeline_, wants_of(*pipeline_, scores_, gold.data))) {
        if (score.dataset->columns().find(input)) continue;
        throw gold.place.failure("data '{}' lacks the input column '{}'", gold.data, input);
      }
    }
    if (division.folds > 0) hide_folds_from_other_data();
  }

  // An evaluator shows its metrics when it scores the gold against itself.
  Outline outline() {
    Outline outline;
    for (const Score& score : assign_evaluators(*pipeline_, fixture_->plugins, fixture_->context)) {
      outline.layers.push_back(score.target.layer);
    }
    if (fixture_->design.metrics.empty()) return outline;
    for (Score& score : scores_) {
      const std::vector<std::uint8_t> known(score.dataset->view().unit_count());
      score.counts = score.evaluator->count(score.gold, score.gold, known, fixture_->context);
      for (const auto& number : metrics_of(score, *fixture_)) {
        outline.metrics.push_back(number.path[0]);
      }
    }
    return outline;
  }

  // Leaves each score with its counts, and the outcome with no layers.
  Outcome train_and_count() {
    const Context& context = fixture_->context;
    StageCache stages(fixture_->cache, fixture_->provenance, pipeline_->tokenizer(), context);
    Trainer(*pipeline_, corpora_, context, [&](const HostedStage& stage, const TrainingJob& job) {
      return stages.train(stage, job);
    }).train(Trainer::Scores::unseen);
    model_.emplace(std::move(pipeline_), corpora_, fixture_->plugins, "-");
    fixture_->provenance.check_unchanged(*setting_);

    Outcome outcome{.curves = stages.curves(), .cost = stages.cost()};
    for (const auto& [data, test] : tests_) {
      const Labeller labeller(model_->pipeline(), wants_of(model_->pipeline(), scores_, data),
                              context, test.dataset->provided());
      const Stopwatch stopwatch;
      const LayerSet predicted = labeller.label(test.dataset->columns());
      outcome.cost.labelling_seconds += stopwatch.seconds();
      outcome.cost.labelled_tokens += test.dataset->view().unit_count();
      const auto known = known_words(test.dataset->words()->get(), model_->vocabulary(data));
      for (Score& score : scores_) {
        if (score.target.gold.data != data) continue;
        score.predicted = predicted.find(layer_to_score(model_->pipeline(), score.target.layer));
        count(score, known, context);
      }
    }
    return outcome;
  }

  const std::vector<Score>& scores() const { return scores_; }

  LayerOutcome describe(const Score& score, bool in_detail) const {
    const TestSet& test = tests_.at(score.target.gold.data);
    const Corpus& corpus = corpora_.at(score.target.gold.data);
    const Dataset* train =
        corpus.spec.has(Split::train) ? &corpus.splits.at(Split::train) : nullptr;
    LayerOutcome outcome{score.target.layer, test.source, test.sentences,
                         to_counts(score.counts->get())};
    if (train != nullptr) outcome.training_sentences = train->view().sequences().size();
    if (in_detail) break_down(score, train, outcome, fixture_->context);
    return outcome;
  }

 private:
  // Another entry may have the same sentences, for another task.
  void hide_folds_from_other_data() {
    for (const auto& [tested, test] : tests_) {
      std::vector<std::uint64_t> hashes = test.dataset->sentence_hashes();
      std::ranges::sort(hashes);
      for (auto& [name, corpus] : corpora_) {
        if (name == tested || corpus.gold_columns.empty() || !corpus.spec.has(Split::train))
          continue;
        Dataset& train = corpus.splits.at(Split::train);
        train = train.without(hashes);
      }
    }
  }

  const Setting* setting_;
  const Fixture* fixture_;
  std::unique_ptr<Pipeline> pipeline_;  // until the model takes it
  std::optional<Model> model_;
  Corpora corpora_;
  std::map<std::string, TestSet> tests_;
  std::vector<Score> scores_;
};

}  // namespace

std::vector<Diagnostics::Number> metrics_among(std::vector<Diagnostics::Number> brief,
                                               const std::vector<Diagnostics::Number>& all,
                                               const Names& asked) {
  for (const Diagnostics::Number& number : all) {
    const bool is_new = std::ranges::count(brief, number.path, &Diagnostics::Number::path) == 0;
    if (is_new && contains(asked, number.path[0])) brief.push_back(number);
  }
  std::erase_if(brief, [](const Diagnostics::Number& number) { return number.path.size() != 1; });
  return brief;
}

std::vector<Score> reported_layers(const Pipeline& pipeline, const Fixture& fixture) {
  std::vector<Score> all = assign_evaluators(pipeline, fixture.plugins, fixture.context);
  if (all.empty()) {
    throw pipeline.resolved().place.failure("no stage learns, so there is nothing to score");
  }
  if (fixture.design.layers.empty()) {
    std::erase_if(all, [](const Score& score) { return score.target.is_intermediate; });
    return all;
  }
  Names offered;
  for (const Score& score : all) offered.push_back(score.target.layer);
  std::vector<Score> chosen;
  for (const auto& layer : fixture.design.layers) {
    const auto found = std::ranges::find(offered, layer);
    if (found != offered.end()) chosen.push_back(all[found - offered.begin()]);
  }
  if (chosen.empty()) {
    const std::string& first = fixture.design.layers[0];
    throw fixture.design.file.at("layers").place.failure("there is no layer '{}' to score{}", first,
                                                         suggest(first, offered));
  }
  return chosen;
}

Outline check_setting(const Setting& setting, const Division& division, const Fixture& fixture) {
  return Cell(setting, division, fixture).outline();
}

Outcome run_cell(const Setting& setting, const Division& division, const Fixture& fixture) {
  Cell cell(setting, division, fixture);
  Outcome outcome = cell.train_and_count();
  for (const Score& score : cell.scores()) {
    outcome.layers.push_back(cell.describe(score, division.share == 1));
  }
  return outcome;
}

Verdict run_trial(const Setting& setting, const Division& division, const Fixture& fixture) {
  Cell cell(setting, division, fixture);
  cell.train_and_count();
  const Score& score = cell.scores().back();
  const auto numbers = metrics_of(score, fixture);
  if (numbers.empty()) throw Failure("{} gives no metric to choose by", score.evaluator->title());
  const Names& wanted = fixture.design.metrics;
  const auto& chosen = *std::ranges::min_element(
      numbers, {},
      [&](const Diagnostics::Number& number) { return std::ranges::find(wanted, number.path[0]); });
  return {score.target.layer, chosen.path[0], chosen.value};
}

}  // namespace tagline::core::experiment

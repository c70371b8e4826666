#include "core/experiment/summary.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/experiment/breakdown.hpp"
#include "core/experiment/statistics.hpp"

namespace tagline::core::experiment {
namespace {

// An evaluator, for sums with some names.
class Judge {
 public:
  Judge(const HostedStage& evaluator, const Names& names, const Context& context)
      : evaluator_(&evaluator), context_(&context) {
    LayerData data{.kind = Kind::values};
    for (const auto& name : names) data.dictionary.intern(name);
    names_ = seal(std::move(data), seal(ViewData{}));
  }

  std::vector<Diagnostics::Number> numbers(std::span<const double> sums, bool brief) const {
    return evaluator_->summarise(names_->get(), sums, brief, *context_).numbers;
  }

  Names metrics(std::span<const double> sums, const Names& asked) const {
    Names names;
    for (const auto& number : metrics_among(numbers(sums, true), numbers(sums, false), asked)) {
      names.push_back(number.path[0]);
    }
    return names;
  }

  // A metric that some sample lacks, or that is no number there, counts as 0.
  Measure measure(const Names& metrics) const {
    const std::vector<double> ones(names_->get().dictionary().size(), 1);
    const bool is_brief = this->metrics(ones, {}).size() >= metrics.size();
    return [this, metrics, is_brief](std::span<const double> sums) {
      std::vector<double> values(metrics.size());
      for (const auto& [path, value] : numbers(sums, is_brief)) {
        const auto metric = std::ranges::find(metrics, path[0]);
        if (path.size() > 1 || metric == metrics.end() || !std::isfinite(value)) continue;
        values[metric - metrics.begin()] = value;
      }
      return values;
    };
  }

 private:
  const HostedStage* evaluator_;
  const Context* context_;
  LayerPtr names_;
};

// One layer of every cell.
struct Pool {
  std::vector<const LayerOutcome*> cells;
  std::vector<Counts> seeds;  // aligned, with rows in the order of `sentences`
  Sentences sentences;
};

// Every sentence is in exactly one fold, so the folds of a seed make one table.
Counts join_folds(std::span<const LayerOutcome* const> folds, Sentences& sentences) {
  std::vector<Counts> tables;
  std::map<std::uint32_t, std::pair<std::size_t, std::size_t>> places;  // table and row
  for (const LayerOutcome* fold : folds) {
    for (std::size_t row = 0; row < fold->sentences.size(); ++row) {
      places[fold->sentences[row]] = {tables.size(), row};
    }
    tables.push_back(fold->counts);
  }
  align(tables);
  Counts joined{tables[0].names};
  sentences.clear();
  for (const auto& [sentence, place] : places) {
    const Counts& table = tables[place.first];
    for (const auto item :
         Indices(table.row_starts[place.second], table.row_starts[place.second + 1])) {
      joined.columns.push_back(table.columns[item]);
      joined.values.push_back(table.values[item]);
    }
    joined.row_starts.push_back(static_cast<std::uint32_t>(joined.columns.size()));
    sentences.push_back(sentence);
  }
  return joined;
}

// Nothing unless every cell has the layer.
std::optional<Pool> pool_layer(const Outcomes& outcomes, const std::string& layer,
                               const Design& design) {
  Pool pool;
  for (const Outcome& cell : outcomes.cells) {
    const auto found = std::ranges::find(cell.layers, layer, &LayerOutcome::layer);
    if (found == cell.layers.end()) return std::nullopt;
    pool.cells.push_back(&*found);
    if (found->source != pool.cells[0]->source) {
      throw Failure("the grid's settings score '{}' on different sentences; make them variants",
                    layer);
    }
  }
  if (pool.cells.empty()) return std::nullopt;
  const std::size_t folds = pool.cells.size() / design.seeds.size();
  for (std::size_t first = 0; first < pool.cells.size(); first += folds) {
    pool.seeds.push_back(join_folds(std::span(pool.cells).subspan(first, folds), pool.sentences));
    if (pool.sentences.size() != pool.seeds[0].rows()) {
      throw Failure(
          "the grid's settings tell copies of a sentence differently; make them variants");
    }
  }
  align(pool.seeds);
  return pool;
}

std::vector<Grid> grids_of(const std::vector<Diagnostics::Number>& numbers) {
  std::vector<Grid> grids;
  for (const auto& [path, value] : numbers) {
    if (path.size() != 3) continue;
    auto grid = std::ranges::find(grids, path[0], &Grid::name);
    if (grid == grids.end()) grid = grids.insert(grid, {path[0]});
    if (!grid->values.contains(path[1])) grid->rows.push_back(path[1]);
    if (!contains(grid->columns, path[2])) grid->columns.push_back(path[2]);
    grid->values[path[1]][path[2]] = value;
  }
  return grids;
}

class LayerSummariser {
 public:
  LayerSummariser(const Score& score, Pool pool, const Fixture& fixture)
      : evaluator_(score.evaluator.get()),
        pool_(std::move(pool)),
        fixture_(&fixture),
        per_seed_(1 / static_cast<double>(pool_.seeds.size())),
        summary_{.layer = score.target.layer,
                 .test_sentences = static_cast<std::uint32_t>(pool_.sentences.size())} {}

  LayerSummary summarise(const std::optional<Pool>& baseline) {
    estimate();
    if (baseline) test_against(*baseline);
    add_groups();
    for (std::size_t cell = 0; cell < pool_.cells.size(); ++cell) {
      const LayerOutcome& outcome = *pool_.cells[cell];
      summary_.training_sentences += outcome.training_sentences;
      if (cell >= pool_.cells.size() / pool_.seeds.size()) continue;
      summary_.wrong_sentences += outcome.wrong_sentences;
      std::ranges::copy(outcome.mistakes, std::back_inserter(summary_.mistakes));
    }
    summary_.training_sentences /= static_cast<double>(pool_.cells.size());
    summary_.mistakes = sample_of(std::move(summary_.mistakes));
    return std::move(summary_);
  }

 private:
  Names metrics_of(const Pool& pool) const {
    return Judge(*evaluator_, pool.seeds[0].names, fixture_->context)
        .metrics(column_sums(pool.seeds[0]), fixture_->design.metrics);
  }

  void estimate() {
    const Judge judge(*evaluator_, pool_.seeds[0].names, fixture_->context);
    const Names metrics = metrics_of(pool_);
    const auto intervals =
        bootstrap(pool_.seeds, judge.measure(metrics), fixture_->design.resamples);
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      summary_.estimates.push_back(
          {metrics[i], intervals[i].mean, intervals[i].low, intervals[i].high});
    }
    std::vector<double> means(pool_.seeds[0].names.size());
    for (const Counts& seed : pool_.seeds) {
      const auto sums = column_sums(seed);
      for (std::size_t i = 0; i < means.size(); ++i) means[i] += sums[i] * per_seed_;
    }
    summary_.grids = grids_of(judge.numbers(means, false));
  }

  void test_against(const Pool& baseline) {
    summary_.is_unpaired = baseline.cells[0]->source != pool_.cells[0]->source ||
                           baseline.sentences != pool_.sentences;
    if (summary_.is_unpaired) return;
    std::vector<Counts> both = pool_.seeds;
    both.insert(both.end(), baseline.seeds.begin(), baseline.seeds.end());
    align(both);
    const Judge judge(*evaluator_, both[0].names, fixture_->context);
    const std::size_t seeds = pool_.seeds.size();
    const auto p = paired_test(std::span(both).first(seeds), std::span(both).last(seeds),
                               judge.measure(metrics_of(pool_)), fixture_->design.resamples);
    const Names shared = metrics_of(baseline);
    for (std::size_t i = 0; i < p.size(); ++i) {
      summary_.estimates[i].is_tested = contains(shared, summary_.estimates[i].metric);
      summary_.estimates[i].p = p[i];
    }
  }

  void add_groups() {
    std::map<std::string, SpanGroup> groups;
    for (const LayerOutcome* cell : pool_.cells) {
      for (const auto& [name, group] : cell->groups) {
        groups[name].gold_spans += group.gold_spans * per_seed_;
        for (const auto& [count, sum] : group.sums) groups[name].sums[count] += sum * per_seed_;
      }
    }
    for (const auto& [name, group] : groups) {
      Names names;
      std::vector<double> sums;
      for (const auto& [count, sum] : group.sums) {
        names.push_back(count);
        sums.push_back(sum);
      }
      GroupScores& scores = summary_.groups.emplace_back(GroupScores{name, group.gold_spans});
      for (const auto& number : Judge(*evaluator_, names, fixture_->context).numbers(sums, true)) {
        if (number.path.size() == 1) scores.metrics[number.path[0]] = number.value;
      }
    }
  }

  const HostedStage* evaluator_;
  Pool pool_;
  const Fixture* fixture_;
  double per_seed_;
  LayerSummary summary_;
};

Cost mean_cost(const std::vector<Outcome>& cells) {
  Cost mean;
  for (const Outcome& cell : cells) {
    for (const auto part : {&Cost::training_seconds, &Cost::labelling_seconds,
                            &Cost::labelled_tokens, &Cost::model_bytes}) {
      mean.*part += cell.cost.*part / static_cast<double>(cells.size());
    }
    std::ranges::copy(cell.cost.sources, std::back_inserter(mean.sources));
  }
  return mean;
}

}  // namespace

Summary summarise(const Outcomes& outcomes, const Outcomes& baseline, const Fixture& fixture) {
  Summary summary{.curves = outcomes.cells[0].curves, .cost = mean_cost(outcomes.cells)};
  const Pipeline pipeline(outcomes.setting->pipeline, fixture.plugins, fixture.context);
  for (const Score& score : reported_layers(pipeline, fixture)) {
    auto pool = pool_layer(outcomes, score.target.layer, fixture.design);
    if (!pool) continue;
    summary.layers.push_back(
        LayerSummariser(score, std::move(*pool), fixture)
            .summarise(pool_layer(baseline, score.target.layer, fixture.design)));
  }
  return summary;
}

}  // namespace tagline::core::experiment

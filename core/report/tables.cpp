#include "core/report/tables.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::core::report {

using experiment::ArmResult;
using experiment::Estimate;
using experiment::LayerSummary;
using experiment::Results;

namespace {

std::string fixed(double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); }

Names metrics_of(const Comparison& comparison, const Names& asked) {
  Names offered;
  for (const auto& entry : comparison.entries) {
    for (const Estimate& estimate : entry.layer->estimates) {
      if (!contains(offered, estimate.metric)) offered.push_back(estimate.metric);
    }
  }
  if (asked.empty()) return offered;
  Names metrics = asked;
  std::erase_if(metrics, [&](const auto& metric) { return !contains(offered, metric); });
  return metrics;
}

// The rows that are compared with one another come together.
template <class Visit>
void for_each_row(const Results& results, const Visit& visit) {
  for (const Comparison& comparison : comparisons_of(results)) {
    for (const auto& metric : comparison.metrics) {
      for (const auto& entry : comparison.entries) {
        visit(entry, metric,
              Names{entry.arm->variant, comparison.corpus, comparison.layer, metric});
      }
    }
  }
}

void add_interval(const Estimate& estimate, int decimals, Names& row) {
  for (const double value : {estimate.mean, estimate.low, estimate.high}) {
    row.push_back(fixed(value, decimals));
  }
}

}  // namespace

std::vector<Comparison> comparisons_of(const Results& results) {
  std::vector<Comparison> all;
  for (const ArmResult& arm : results.arms) {
    for (const LayerSummary& layer : arm.summary.layers) {
      auto found = std::ranges::find_if(all, [&](const Comparison& each) {
        return each.corpus == arm.corpus && each.layer == layer.layer;
      });
      if (found == all.end()) found = all.insert(found, {arm.corpus, layer.layer});
      found->entries.push_back({&arm, &layer});
    }
  }
  for (Comparison& each : all) each.metrics = metrics_of(each, results.design.metrics);
  std::erase_if(all, [](const Comparison& each) { return each.metrics.empty(); });
  return all;
}

const Estimate* find_estimate(const LayerSummary& layer, const std::string& metric) {
  const auto found = std::ranges::find(layer.estimates, metric, &Estimate::metric);
  return found != layer.estimates.end() ? &*found : nullptr;
}

std::vector<std::pair<double, const LayerSummary*>> learning_curve(const Results& results,
                                                                   const Comparison::Entry& entry) {
  std::vector<std::pair<double, const LayerSummary*>> points;
  for (std::size_t step = 0; step < results.design.curve.size(); ++step) {
    const auto& layers = entry.arm->curve[step].layers;
    const auto layer = std::ranges::find(layers, entry.layer->layer, &LayerSummary::layer);
    if (layer != layers.end()) points.emplace_back(results.design.curve[step], &*layer);
  }
  if (!points.empty()) points.emplace_back(1, entry.layer);
  return points;
}

Table results_table(const Results& results, int decimals) {
  Table table{{"variant", "corpus", "layer", "metric", "mean", "low", "high", "p"}, 4};
  const double min_p = std::pow(10, -decimals);  // so that none is rounded to 0
  for_each_row(results, [&](const Comparison::Entry& entry, const std::string& metric, Names row) {
    const Estimate* estimate = find_estimate(*entry.layer, metric);
    if (estimate == nullptr) return;
    add_interval(*estimate, decimals, row);
    row.push_back(estimate->is_tested ? fixed(std::max(estimate->p, min_p), decimals) : "");
    table.rows.push_back(std::move(row));
  });
  return table;
}

Table curves_table(const Results& results, int decimals) {
  Table table{{"variant", "corpus", "layer", "metric", "share", "sentences", "mean", "low", "high"},
              4};
  for_each_row(results,
               [&](const Comparison::Entry& entry, const std::string& metric, const Names& names) {
                 for (const auto& [share, layer] : learning_curve(results, entry)) {
                   const Estimate* estimate = find_estimate(*layer, metric);
                   if (estimate == nullptr) continue;
                   Names& row = table.rows.emplace_back(names);
                   row.push_back(fmt::format("{}", share));
                   row.push_back(fixed(layer->training_sentences, 0));
                   add_interval(*estimate, decimals, row);
                 }
               });
  return table;
}

Table grid_table(const Results& results, int decimals) {
  Table table{{"variant", "corpus", "setting", "layer", "metric", "dev", "chosen"}, 5};
  for (const ArmResult& arm : results.arms) {
    for (const auto& [setting, verdict, chosen] : arm.trials) {
      table.rows.push_back({arm.variant, arm.corpus, setting, verdict.layer, verdict.metric,
                            fixed(verdict.score, decimals), std::to_string(chosen)});
    }
  }
  return table;
}

Table timings_table(const Results& results) {
  Table table{{"variant", "corpus", "cached", "training_seconds", "tokens_a_second", "model_bytes"},
              3};
  for (const ArmResult& arm : results.arms) {
    const experiment::Cost& cost = arm.summary.cost;
    table.rows.push_back(
        {arm.variant, arm.corpus, arm.is_cached ? "yes" : "no", fixed(cost.training_seconds, 3),
         fixed(cost.labelled_tokens / cost.labelling_seconds, 0), fixed(cost.model_bytes, 0)});
  }
  return table;
}

}  // namespace tagline::core::report

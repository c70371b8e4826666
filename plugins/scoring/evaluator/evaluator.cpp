#include <tagline/plugin.hpp>

#include "calibration.hpp"
#include "count.hpp"
#include "strings.hpp"
#include "summary.hpp"
#include "table.hpp"

namespace tagline::evaluator {
namespace {

// The headline comes first, since an experiment chooses its settings by the first number.
void report_fractions(const Summary& summary, Report& report) {
  const Scores micro = summary.micro().scores();
  if (summary.has_spans()) {
    report.number({"f1"}, micro.f1);
    report.number({"precision"}, micro.precision);
    report.number({"recall"}, micro.recall);
  }
  if (summary.has(correct_tokens)) report.number({"accuracy"}, summary.accuracy());
  if (summary.has(unknown_tokens)) {
    report.number({"known_accuracy"}, summary.known_accuracy());
    report.number({"unknown_accuracy"}, summary.unknown_accuracy());
  }
  if (!summary.has_spans()) return;
  const Scores macro = summary.macro();
  report.number({"macro_precision"}, macro.precision);
  report.number({"macro_recall"}, macro.recall);
  report.number({"macro_f1"}, macro.f1);
}

void report_counts(const Summary& summary, Report& report) {
  report.number({"tokens"}, summary[tokens]);
  if (summary.has_spans()) {
    const Tally all = summary.micro();
    report.number({"gold_spans"}, all.gold);
    report.number({"predicted_spans"}, all.predicted);
    report.number({"correct_spans"}, all.correct);
  }
  for (const Total total :
       {sequences, unknown_tokens, stray_labels, ill_formed_gold, ill_formed_predicted}) {
    if (summary.has(total)) report.number({total_names[total]}, summary[total]);
  }
}

void report_types(const Summary& summary, Report& report) {
  for (const auto& [type, tally] : summary.types) {
    const Scores scores = tally.scores();
    report.number({"types", type, "precision"}, scores.precision);
    report.number({"types", type, "recall"}, scores.recall);
    report.number({"types", type, "f1"}, scores.f1);
    report.number({"types", type, "gold"}, tally.gold);
    report.number({"types", type, "predicted"}, tally.predicted);
  }
  for (const auto& [gold, predicted, count] : summary.confusions) {
    report.number({"confusions", gold, predicted}, count);
  }
}

class LabelEvaluator final : public Evaluator {
 public:
  static constexpr About about{
      "evaluator", "1.0", "Scores labels by accuracy, spans as conlleval does, and ranked strings"};
  static constexpr bool is_default = true;
  static constexpr auto strict =
      Option<bool>{"strict", "Drop, rather than repair, ill-formed spans", false}.at_run_time();
  static constexpr auto options = std::tuple{strict};

  explicit LabelEvaluator(const Config& config) : strict_(config[strict]) {}

  void count(const Comparison& comparison, Values& counts) const override {
    if (comparison.gold.kind() == Kind::values && comparison.predicted.kind() == Kind::values) {
      return count_strings(comparison, counts);
    }
    for (const Layer layer : {comparison.gold, comparison.predicted}) {
      if (layer.kind() != Kind::labels && layer.kind() != Kind::spans) {
        throw Error(
            "can score only labels and spans, or values against values; choose another layer or "
            "another evaluator");
      }
    }
    count_sentences(comparison, strict_, counts);
  }

  void summarise(Dictionary names, std::span<const double> sums, bool brief,
                 Report& report) const override {
    if (summarise_strings(names, sums, brief, report)) return;
    const Summary summary(names, sums, brief);
    report_fractions(summary, report);
    if (brief) return;
    report.number({"sequence_accuracy"}, summary.sequence_accuracy());
    report_counts(summary, report);
    const std::string calibration = report_calibration(names, sums, report);
    report_types(summary, report);
    const std::string depths = report_depths(names, sums, report);
    report.text(table_of(summary) + depths + calibration);
  }

 private:
  bool strict_;
};

}  // namespace
}  // namespace tagline::evaluator

TAGLINE_PLUGIN(tagline::evaluator::LabelEvaluator)

#include "table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tagline::evaluator {
namespace {

constexpr std::size_t plain_labels_to_show = 10;
constexpr std::size_t confusions_to_show = 5;

// In conlleval's order of operations, so that a tie in the last digit is rounded as it rounds.
double percent(double part, double whole) { return fraction(100 * part, whole); }

std::string score_columns(const Tally& tally) {
  const double precision = percent(tally.correct, tally.predicted);
  const double recall = percent(tally.correct, tally.gold);
  return fmt::format("precision: {:6.2f}%; recall: {:6.2f}%; FB1: {:6.2f}", precision, recall,
                     fraction(2 * precision * recall, precision + recall));
}

std::string type_line(std::string_view type, const Tally& tally) {
  return fmt::format("{:>17}: {}  {:.0f}\n", type, score_columns(tally), tally.predicted);
}

std::string accuracy_column(const Summary& summary) {
  return fmt::format("accuracy: {:6.2f}%", percent(summary[correct_tokens], summary[tokens]));
}

std::string span_table(const Summary& summary) {
  const Tally all = summary.micro();
  std::string text = fmt::format(
      "processed {:.0f} tokens with {:.0f} phrases; found: {:.0f} phrases; correct: {:.0f}.\n",
      summary[tokens], all.gold, all.predicted, all.correct);
  if (summary.has(correct_tokens)) text += accuracy_column(summary) + "; ";
  text += score_columns(all) + "\n";
  for (const auto& [type, tally] : summary.types) text += type_line(type, tally);

  // These lines avoid the table's words, so that a script that looks for "FB1" is not misled.
  const Scores macro = summary.macro();
  text += fmt::format("\nmacro average: P {:.2f}%, R {:.2f}%, F1 {:.2f}\n", 100 * macro.precision,
                      100 * macro.recall, 100 * macro.f1);
  if (summary.has(ill_formed_gold)) {
    text += fmt::format("ill-formed spans dropped: {:.0f} gold, {:.0f} predicted\n",
                        summary[ill_formed_gold], summary[ill_formed_predicted]);
  }
  if (summary[stray_labels] > 0) {
    text +=
        fmt::format("labels that are not span tags, read as O: {:.0f}\n", summary[stray_labels]);
  }
  return text;
}

std::string plain_table(const Summary& summary) {
  std::string text = fmt::format("processed {:.0f} tokens; correct: {:.0f}.\n{}\n", summary[tokens],
                                 summary[correct_tokens], accuracy_column(summary));
  std::vector<std::pair<std::string_view, Tally>> worst(summary.types.begin(), summary.types.end());
  const auto errors = [](const auto& entry) {
    return entry.second.gold + entry.second.predicted - 2 * entry.second.correct;
  };
  std::erase_if(worst, [&](const auto& entry) { return errors(entry) == 0; });
  std::ranges::sort(worst, {},
                    [&](const auto& entry) { return std::pair(-errors(entry), entry.first); });
  worst.resize(std::min(worst.size(), plain_labels_to_show));
  if (worst.empty()) return text;

  text += fmt::format("{:>17}  {:>8} {:>9} {:>9} {:>7}\n", "most errors", "gold", "predicted",
                      "precision", "recall");
  for (const auto& [label, tally] : worst) {
    text += fmt::format("{:>17}: {:8.0f} {:9.0f} {:8.2f}% {:6.2f}%\n", label, tally.gold,
                        tally.predicted, percent(tally.correct, tally.predicted),
                        percent(tally.correct, tally.gold));
  }
  return text + "\n";
}

std::string known_words_line(const Summary& summary) {
  if (!summary.has(unknown_tokens)) return {};
  return fmt::format("known words: {:.2f}% of {:.0f} right; unknown words: {:.2f}% of {:.0f}\n",
                     100 * summary.known_accuracy(), summary[tokens] - summary[unknown_tokens],
                     100 * summary.unknown_accuracy(), summary[unknown_tokens]);
}

std::string confusions_line(const Summary& summary) {
  std::string text;
  std::size_t shown = 0;
  for (const auto& [gold, predicted, count] : summary.confusions) {
    if (gold == predicted) continue;
    text += fmt::format("{} {} -> {} {:.0f}", shown == 0 ? "confusions (gold -> predicted):" : ",",
                        gold, predicted, count);
    if (++shown == confusions_to_show) break;
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string report_depths(Dictionary names, std::span<const double> sums, Report& report) {
  std::map<std::string, double> counts;
  for (const Symbol name : names.symbols()) {
    if (names[name].starts_with("depth ")) counts[std::string(names[name])] += sums[name];
  }
  if (counts.empty()) return "";
  std::string text = fmt::format("{:>17}  {:>8} {:>9} {:>9} {:>7} {:>7}\n", "", "gold", "predicted",
                                 "precision", "recall", "F1");
  for (std::size_t depth = 0; depth < depth_count; ++depth) {
    const auto sum = [&](DepthCount count) { return counts[depth_name(depth, count)]; };
    if (sum(gold_at) + sum(predicted_at) == 0) continue;
    const double precision = fraction(sum(right_at), sum(predicted_at));
    const double recall = fraction(sum(found_at), sum(gold_at));
    const double f1 = fraction(2 * precision * recall, precision + recall);
    const std::string name = std::to_string(depth) + (depth + 1 == depth_count ? "+" : "");
    report.number({"depths", name, "precision"}, precision);
    report.number({"depths", name, "recall"}, recall);
    report.number({"depths", name, "f1"}, f1);
    report.number({"depths", name, "gold"}, sum(gold_at));
    report.number({"depths", name, "predicted"}, sum(predicted_at));
    text += fmt::format("{:>17}: {:8.0f} {:9.0f} {:8.2f}% {:6.2f}% {:7.2f}\n", "depth " + name,
                        sum(gold_at), sum(predicted_at), 100 * precision, 100 * recall, 100 * f1);
  }
  return text;
}

std::string table_of(const Summary& summary) {
  return (summary.has_spans() ? span_table(summary) : plain_table(summary)) +
         known_words_line(summary) + confusions_line(summary) +
         fmt::format("sequences with no error: {:.2f}% of {:.0f}\n",
                     100 * summary.sequence_accuracy(), summary[sequences]);
}

}  // namespace tagline::evaluator

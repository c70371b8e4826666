#include "summary.hpp"

#include <algorithm>
#include <tuple>

namespace tagline::evaluator {

Summary::Summary(Dictionary names, std::span<const double> sums, bool brief) {
  for (const Symbol name : names.symbols()) {
    if (names[name].starts_with(separator)) continue;
    const auto* found = std::ranges::find(total_names, names[name]);
    if (found == total_names.end()) continue;
    auto& total = totals[found - total_names.begin()];
    total = total.value_or(0) + sums[name];
  }
  if (brief && !has_spans()) return;

  for (const Symbol name : names.symbols()) {
    if (sums[name] == 0 || !names[name].starts_with(separator)) continue;
    const std::string_view pair = names[name].substr(1);
    const std::size_t split = pair.find(separator);
    const Confusion cell{pair.substr(0, split), pair.substr(split + 1), sums[name]};
    types[cell.gold].gold += cell.count;
    Tally& predicted = types[cell.predicted];
    predicted.predicted += cell.count;
    if (cell.gold == cell.predicted) predicted.correct += cell.count;
    if (!brief) confusions.push_back(cell);
  }
  if (has_spans()) types.erase(no_span);
  std::ranges::sort(confusions, {}, [](const Confusion& cell) {
    return std::tuple(-cell.count, cell.gold, cell.predicted);
  });
}

double Summary::accuracy() const { return fraction((*this)[correct_tokens], (*this)[tokens]); }

double Summary::known_accuracy() const {
  return fraction((*this)[correct_tokens] - (*this)[correct_unknown_tokens],
                  (*this)[tokens] - (*this)[unknown_tokens]);
}

double Summary::unknown_accuracy() const {
  return fraction((*this)[correct_unknown_tokens], (*this)[unknown_tokens]);
}

Tally Summary::micro() const {
  Tally all;
  for (const auto& [type, tally] : types) {
    all.gold += tally.gold;
    all.predicted += tally.predicted;
    all.correct += tally.correct;
  }
  return all;
}

Scores Summary::macro() const {
  Scores sum;
  for (const auto& [type, tally] : types) {
    const Scores scores = tally.scores();
    sum.precision += scores.precision;
    sum.recall += scores.recall;
    sum.f1 += scores.f1;
  }
  const auto count = static_cast<double>(types.size());
  return {fraction(sum.precision, count), fraction(sum.recall, count), fraction(sum.f1, count)};
}

}  // namespace tagline::evaluator

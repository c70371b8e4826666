#include "core/train/jackknife.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/batch/layers.hpp"

namespace tagline::core {
namespace {

// Enough for the folds of a sorted corpus to be alike. Many more would part neighbouring documents,
// which share their names, and so make a fold easier than new text is.
constexpr std::uint64_t stretches_per_fold = 10;

// The first sentence of each stretch, and the end: the allowed boundaries nearest to equal shares.
std::vector<std::uint32_t> stretch_starts(View data, std::uint32_t folds) {
  const std::uint32_t sentences = data.sequences().size();
  std::vector<std::uint32_t> boundaries;
  for (const auto document : data.documents()) {
    if (!data.document(document).empty()) boundaries.push_back(data.document(document).first());
  }
  if (boundaries.size() < folds) {
    boundaries.clear();
    for (const auto sentence : data.sequences()) boundaries.push_back(sentence);
  }
  const auto count =
      static_cast<std::uint32_t>(std::min(folds * stretches_per_fold, boundaries.size()));

  std::vector<std::uint32_t> starts;
  auto next = boundaries.begin();
  for (std::uint32_t stretch = 0; stretch < count; ++stretch) {
    const auto share = static_cast<std::uint32_t>(std::uint64_t{sentences} * stretch / count);
    // Leave a boundary for each stretch to come.
    next = std::lower_bound(next, boundaries.end() - (count - stretch), share);
    starts.push_back(*next++);
  }
  starts.push_back(sentences);
  return starts;
}

}  // namespace

std::vector<Fold> plan_folds(View data, std::span<const std::uint64_t> data_hashes,
                             std::span<const std::uint64_t> learnt_hashes, std::uint32_t count) {
  const auto starts = stretch_starts(data, count);
  std::vector<Fold> folds(std::min<std::size_t>(count, starts.size() - 1));
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    folds[i % count].stretches.push_back({starts[i], starts[i + 1]});
  }
  for (Fold& fold : folds) {
    std::unordered_set<std::uint64_t> held_out;
    for (const Range stretch : fold.stretches) {
      held_out.insert(data_hashes.begin() + stretch.begin, data_hashes.begin() + stretch.end);
    }
    for (std::uint32_t sentence = 0; sentence < learnt_hashes.size(); ++sentence) {
      if (held_out.contains(learnt_hashes[sentence])) {
        fold.overlaps = true;
      } else {
        extend_runs(fold.remaining, sentence);
      }
    }
  }
  if (std::ranges::none_of(folds, &Fold::overlaps)) folds.clear();
  return folds;
}

std::vector<Slice> in_original_order(const std::vector<Fold>& folds,
                                     const std::vector<LayerSet>& parts) {
  std::vector<Slice> slices;
  std::vector<std::uint32_t> taken(folds.size());
  for (std::size_t turn = 0; turn < folds[0].stretches.size(); ++turn) {
    for (std::size_t i = 0; i < folds.size() && turn < folds[i].stretches.size(); ++i) {
      const Range stretch = folds[i].stretches[turn];
      const std::uint32_t first = taken[i];
      taken[i] += stretch.end - stretch.begin;
      slices.push_back({&parts[i], {first, taken[i]}});
    }
  }
  return slices;
}

}  // namespace tagline::core

#include "core/pipeline/jackknife.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/batch/layers.hpp"

namespace tagline::core {
namespace {

// The first sentence of each fold, and the end: the allowed cuts nearest to equal shares.
std::vector<std::uint32_t> fold_starts(View data, std::uint32_t count) {
  const std::uint32_t sentences = data.sequences().size();
  std::vector<std::uint32_t> cuts;
  for (const auto document : data.documents()) {
    if (!data.document(document).empty()) cuts.push_back(data.document(document).first());
  }
  if (cuts.size() < count) {
    cuts.clear();
    for (const auto sentence : data.sequences()) cuts.push_back(sentence);
  }
  count = std::min(count, static_cast<std::uint32_t>(cuts.size()));

  std::vector<std::uint32_t> starts;
  auto next = cuts.begin();
  for (std::uint32_t fold = 0; fold < count; ++fold) {
    const auto share = static_cast<std::uint32_t>(std::uint64_t{sentences} * fold / count);
    // Leave a cut for each fold to come.
    next = std::lower_bound(next, cuts.end() - (count - fold), share);
    starts.push_back(*next++);
  }
  starts.push_back(sentences);
  return starts;
}

}  // namespace

std::vector<Fold> plan_folds(View data, std::span<const std::uint64_t> data_hashes,
                             std::span<const std::uint64_t> teacher_hashes, std::uint32_t count) {
  const auto starts = fold_starts(data, count);
  std::vector<Fold> folds;
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    Fold& fold = folds.emplace_back(Fold{{starts[i], starts[i + 1]}});
    const std::unordered_set<std::uint64_t> held_out(data_hashes.begin() + starts[i],
                                                     data_hashes.begin() + starts[i + 1]);
    for (std::uint32_t sentence = 0; sentence < teacher_hashes.size(); ++sentence) {
      if (held_out.contains(teacher_hashes[sentence])) {
        fold.overlaps = true;
      } else {
        extend_runs(fold.teachers, sentence);
      }
    }
  }
  if (std::ranges::none_of(folds, &Fold::overlaps)) folds.clear();
  return folds;
}

}  // namespace tagline::core

// A model is too good on its own training sentences, so a later stage trained on those labels would
// trust it too much. Each fold is therefore labelled by a model that never saw that fold.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/layer.hpp>
#include <vector>

#include "core/batch/gather.hpp"

namespace tagline::core {

struct Fold {
  std::vector<Range> stretches;  // of the sentences to be labelled
  // Whether the data that the model learnt from has any of them; and if so, the runs
  // of its sentences that are left without them.
  bool overlaps = false;
  std::vector<Range> remaining;
};

// Splits the data into stretches of whole documents, or of sentences if documents are too few, and
// deals them to the folds in turn. Sentences are matched by hash, so every copy of one is held out.
// Empty if nothing overlaps.
std::vector<Fold> plan_folds(View data, std::span<const std::uint64_t> data_hashes,
                             std::span<const std::uint64_t> learnt_hashes, std::uint32_t count);

// Undoes the dealing. Each of `parts` holds one fold's stretches, one after another.
std::vector<Slice> in_original_order(const std::vector<Fold>& folds,
                                     const std::vector<LayerSet>& parts);

}  // namespace tagline::core

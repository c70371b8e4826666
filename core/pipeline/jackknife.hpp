// A model is too good on its own training sentences, so a later stage trained on those labels would
// trust it too much. Each fold is therefore labelled by a model that never saw that fold.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::core {

struct Fold {
  Range sentences;  // of the data to be labelled
  // Whether the teacher, the data that the model learnt from, has any of them; and if so, the runs
  // of the teacher's sentences that are left without them.
  bool overlaps = false;
  std::vector<Range> teachers;
};

// Cuts the data into consecutive folds of whole documents, or of sentences if documents are too
// few. Sentences are matched by hash, so every copy of one is held out. Empty if nothing overlaps.
std::vector<Fold> plan_folds(View data, std::span<const std::uint64_t> data_hashes,
                             std::span<const std::uint64_t> teacher_hashes, std::uint32_t count);

}  // namespace tagline::core

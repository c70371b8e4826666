// What an HMM learnt, and why it labels as it does.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/abilities.hpp>

#include "model.hpp"

namespace tagline::hmm {

// Labelling knows words by their hashes, so each label's commonest are saved as text too.
void save_commonest_words(Layer words, const learn::Gold& gold, std::uint32_t label_count,
                          BlobWriter& blob);

void inspect(const Model& model, BlobReader commonest_words, std::uint32_t top, Report& report);
// `best` has the label of each unit of `observed`; `words` is on the root view.
void explain(const Model& model, Layer observed, std::span<const learn::Label> best, Layer words,
             std::uint32_t top, Report& report);

}  // namespace tagline::hmm

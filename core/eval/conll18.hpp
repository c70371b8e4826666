// The measures of the CoNLL 2018 shared task, those of dependencies aside.
#pragma once

#include <span>

#include "core/eval/word_alignment.hpp"
#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

// For those of `targets` whose gold is a column of CoNLL-U. If the sides have no `tokens`, they
// have the same words, and tokenization is not scored.
Diagnostics conll18_measures(const Side& gold, const Side& predicted,
                             std::span<const Target> targets);

}  // namespace tagline::core

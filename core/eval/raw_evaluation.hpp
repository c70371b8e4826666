// Scoring from raw text. The tokenizer's tokens need not be the gold ones, so words, sentences and
// labels all become spans of the text, and an evaluator compares those.
#pragma once

#include <span>
#include <vector>

#include "core/eval/evaluation.hpp"
#include "core/eval/word_alignment.hpp"

namespace tagline::core {

// The targets `word` and `sentence`, which score the tokenization of some data.
std::vector<Target> tokenization_targets(const std::string& data);
bool is_tokenization(const Target& target);

// Runs the pipeline on the text behind `dataset`, and fills in those of `scores` that it can.
// `known` is for the dataset's tokens, and may be empty. Returns the gold and the predictions.
std::pair<Side, Side> score_from_text(const Pipeline& pipeline, const DataSpec& spec,
                                      const Dataset& dataset, const Wants& wants,
                                      std::span<const std::uint8_t> known,
                                      const std::vector<Score*>& scores, const Context& context);

}  // namespace tagline::core

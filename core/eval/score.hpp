// One layer against its gold, and the evaluator that compares them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/model/model.hpp"
#include "core/pipeline/conventions.hpp"

namespace tagline::core {

// For when a pipeline declares none.
std::unique_ptr<HostedStage> default_evaluator(const Node& options, const Plugins& plugins,
                                               const Context& context);

// One layer against its gold.
struct Score {
  Target target;
  std::shared_ptr<const HostedStage> evaluator;
  std::shared_ptr<const Dataset> dataset;  // null when scoring from raw text, which is by paragraph
  LayerPtr gold;
  LayerPtr predicted;
  LayerPtr counts;  // for each sentence
  Diagnostics diagnostics;
  LayerPtr token_scores;  // the labels of `predicted`'s tagger, if it has one
};

// A Score for each target, still to be filled in. An evaluator's `compare` claims its layers; the
// one without takes the rest of the learnt ones.
std::vector<Score> assign_evaluators(const Pipeline& pipeline, const Plugins& plugins,
                                     const Context& context);

// Gives a score its dataset, its gold, and its layers among those `predicted`.
void attach(Score& score, const Pipeline& pipeline, std::shared_ptr<const Dataset> dataset,
            const LayerSet& predicted);

// For each token, whether its word is in a Model::vocabulary; empty if that is.
std::vector<std::uint8_t> known_words(Layer words, std::span<const std::uint64_t> vocabulary);

// A column of gold. Records with the same words are one case with several right values: the first
// gets them all, and the others none, so that the case is scored once.
LayerPtr gold_to_score(const Dataset& dataset, const std::string& column);

// Puts the labels of a text column in quotes, so that an evaluator takes none for a tag such as
// `O`. `_` becomes the unknown label.
LayerPtr quoted_if_text(const std::string& column, const LayerPtr& layer);

// Sets the score's counts. `known` may be empty.
void count(Score& score, std::span<const std::uint8_t> known, const Context& context);
// And its diagnostics.
void fill_in(Score& score, std::span<const std::uint8_t> known, const Context& context);

}  // namespace tagline::core

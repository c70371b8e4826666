// All that the runner reads into the names of a plugin's options and ports.
#pragma once

#include <vector>

#include "core/pipeline/pipeline.hpp"

namespace tagline::core {

// A change to `stages.*.KEY` as one for each tagger of the pipeline; any other as it is. A tagger
// learns from gold, and has the option `features` or `scheme`.
std::vector<Override> spread_over_taggers(const Override& change, const Node& pipeline,
                                          const Plugins& plugins);

// Whether a stage keeps training text in its model.
inline constexpr const char* names_option = "feature_names";

// A lock spells out every option, so a tagger without `calibrate` or `quantise` ran before there
// was such a step. It is turned off, so that the run gives what it gave.
void turn_off_later_steps(Node& pipeline, const Plugins& plugins);

// The port that ranks a layer's answers.
inline std::string nbest_of(const std::string& layer) { return layer + ".nbest"; }

// Sets the option `nbest` wherever a stage has it, unless another stage reads the list: that one's
// answers would change.
std::vector<Override> nbest_overrides(const Pipeline& pipeline, std::uint32_t count);

// A layer of values may show only its best, so its n-best list is scored if it has one.
std::string layer_to_score(const Pipeline& pipeline, const std::string& layer);

// Of an evaluator's numbers, the one that a table shows: F1 if there is one, or else the first.
double headline_of(const Diagnostics& diagnostics);

// An evaluator's options. With `strict` it drops ill-formed spans.
Node evaluator_options(bool is_strict);

}  // namespace tagline::core

// Made-up documents, and layers of every kind for them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/host/hosted_stage.hpp"

namespace tagline::core {

// Words, and an IOB2 tag for each.
struct SampleSentence {
  Names words;
  Names tags;
};
using SampleDocument = std::vector<SampleSentence>;
using Sample = std::vector<SampleDocument>;

// The same for the same seed; with words of several scripts.
Sample small_sample(std::uint32_t documents, std::uint32_t seed);
// More distinct words than 16 bits can count, a very long sentence and a very long word.
Sample huge_sample();

// `word`, `gold`, `predicted`, and each layer of `reads`, made from the tags in a kind that suits.
LayerSet layers_of(const Sample& sample, const std::vector<Read>& reads);
// The raw text of each document.
Names texts_of(const Sample& sample);

}  // namespace tagline::core

// Layers to and from the text form that tagline/testing.hpp describes.
#pragma once

#include <tagline/testing.hpp>

#include "core/batch/layers.hpp"

namespace tagline::core {

// With no `document_starts`, the sequences are one document.
LayerSet parse_layers(const testing::Layers& texts,
                      std::vector<std::uint32_t> document_starts = {});
testing::Sequences print_layer(Layer layer, bool scores);

}  // namespace tagline::core

// Layers to and from the text form that tagline/testing.hpp describes.
#pragma once

#include <tagline/testing.hpp>

#include "core/batch/layers.hpp"

namespace tagline::core {

LayerSet parse_layers(const testing::Layers& texts);
testing::Sequences print_layer(Layer layer, bool scores);

}  // namespace tagline::core

// Whether gold is in a model's tag set at all.
#pragma once

#include <string>

#include "core/batch/layers.hpp"

namespace tagline::core {

// The share of gold's labels, or of its spans' types, that are in the dictionary of `predicted`.
// `O` and `?` do not count. It is 1 if there is nothing to compare.
double share_in_tag_set(Layer gold, Layer predicted);

// Whether a score would mean nothing. Sets of plain labels have a few in common by chance, such as
// Penn's and Universal Dependencies' `SYM`.
bool is_other_tag_set(Layer gold, Layer predicted);

// A layer's first few labels, for a message.
std::string some_labels(Layer layer);

}  // namespace tagline::core

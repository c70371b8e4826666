// How much the labels of spans have in common, for Objective::similarity.
#pragma once

#include <tagline/learn/lattice/label_set.hpp>

namespace tagline::crf {

// Training with it is as if each feature also had weights for a span's type and for a token's place
// in a span, whose sums are folded into the labels' own. So it costs nothing when labelling.
learn::Matrix label_similarity(const learn::LabelSet& labels);

}  // namespace tagline::crf

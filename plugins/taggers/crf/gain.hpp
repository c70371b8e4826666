// What one more feature would add to a model's log-likelihood (McCallum 2003).
#pragma once

#include <cstddef>
#include <span>

namespace tagline::crf {

// A feature fires at some tokens, `hits` of which have the label y, and the model gives y the
// `probabilities` there. With every other weight and every other token's marginals held still, a
// weight w for the feature with y gains
//   G(w) = hits * w - sum over p of log(1 - p + p * e^w) - w^2 / 2,
// whose last term is a Gaussian prior. Returns the maximum of G.
double likelihood_gain(std::span<const float> probabilities, std::size_t hits);

}  // namespace tagline::crf

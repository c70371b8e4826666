#pragma once

#include <memory>
#include <tagline/learn/tagger/tagger.hpp>

#include "model.hpp"

namespace tagline::hmm {

// `beam` is as in SecondOrderLattice. The model must outlive the result.
std::unique_ptr<learn::Decoder> make_decoder(const Model& model, Reads observed, double beam);

}  // namespace tagline::hmm

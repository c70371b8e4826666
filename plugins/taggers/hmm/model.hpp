#pragma once

#include <string_view>
#include <tagline/blob.hpp>
#include <tagline/learn/lattice/label_set.hpp>

#include "lexicon.hpp"
#include "transitions.hpp"

namespace tagline::hmm {

// P(words, labels) = the product over t of P(state t | the states before) P(word t | state t),
// times that of the edge after the last state.
struct Model {
  Model(BlobReader& blob, const learn::LabelSet& label_set, std::string_view language)
      : labels(&label_set),
        states(label_set.size()),
        transitions(blob, states),
        lexicon(blob, label_set.size(), language) {}

  const learn::LabelSet* labels;
  States states;
  Transitions transitions;
  Lexicon lexicon;
};

}  // namespace tagline::hmm

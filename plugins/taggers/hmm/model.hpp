#pragma once

#include <string_view>
#include <tagline/learn/tagger/tagger.hpp>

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

// `beam` is as in SecondOrderLattice. The model must outlive the result.
std::unique_ptr<learn::Decoder> make_decoder(const Model& model, Reads observed, double beam);

// For `inspect` alone: each label's commonest words, as text or else as hashed names.
void save_commonest_words(Layer words, const learn::Gold& gold, std::uint32_t label_count,
                          bool keeps_names, BlobWriter& blob);
void mark_commonest_words(std::uint32_t label_count, BlobReader& blob);

void inspect(const Model& model, BlobReader commonest_words, std::uint32_t top, Report& report);
// `best` has the label of each unit of `observed`; `words` is on the root view.
void explain(const Model& model, Layer observed, std::span<const learn::Label> best, Layer words,
             std::uint32_t top, Report& report);

}  // namespace tagline::hmm

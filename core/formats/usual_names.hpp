// What people call columns in the header of a file.
#pragma once

#include <string>
#include <string_view>

#include "core/base/suggest.hpp"

namespace tagline::core {

// A name as it is compared: without case, spaces or punctuation.
std::string letters_of(std::string_view cell);

// Such as "Token", "POS" or "ner_tags".
bool is_usual_column_name(std::string_view cell);
// Such as "Sentence #" or "sent_id".
bool names_sentences(std::string_view cell);
bool names_documents(std::string_view cell);

// The column that each cell of a header stands for: `word` for "Token", `ner` for "NE", and else
// the cell in lower case, or `_` if it is empty or repeated. Those `wanted` keep their spelling,
// and if just one of them is absent, a column called "Tag" or "Label" is taken for it.
Names columns_of_header(const Names& cells, const Names& wanted);

// Chunks cover nearly all of a text, so they count as entities only if there are no other spans.
inline bool names_entities(std::string_view span_layer, std::size_t span_layers) {
  return span_layer != "chunk" || span_layers == 1;
}

// As in NN, B-person, N_NNP and PRP$, but not in "corpus", "Corpus" or "2020".
bool is_in_capitals(std::string_view label);

}  // namespace tagline::core

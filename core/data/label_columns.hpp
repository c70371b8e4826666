// What is done to labels once they are read, whatever format they came in.
#pragma once

#include <string>

#include "core/batch/layers.hpp"
#include "core/formats/documents.hpp"

namespace tagline::core {

// Its strings are words, so none is a tag, whatever it looks like.
inline bool is_text_column(std::string_view name) { return name == "word" || name == "lemma"; }

// Whether it has `_` in every row, as a treebank has in a column that it does not use.
bool is_empty_column(Layer column);

// Drops spaces and invisible characters from around each label, and from around its type.
void trim_labels(LayerData& column);

// The column with its span tags as they are usually spelt; see labels::usual_spellings. Labels
// among `kept` stay as they are.
LayerPtr respell_tags(const LayerPtr& column, bool are_spans, const Names& kept = {});

// Whether it has several labels, and all are whole numbers.
bool are_numbered(Layer column);

// For the columns `gold` and `predicted` of one file: where either shows how it spells its tags,
// both are respelt. The `O` of a row that marks a document is no sign that plain labels are spans.
void prepare_to_score(LayerSet& columns);

// Fails if no model should be learnt from, or scored on, these words: they have changed places
// with one of the other columns, or each begins with its language's code.
void check_words(const LayerSet& columns, const Documents& documents);

// Such as B-PER and O, a few strays aside.
bool has_only_span_tags(Layer column);

}  // namespace tagline::core

// The corpora that a pipeline may name: corpora/catalog.yaml.
#pragma once

#include <string>

#include "core/config/node.hpp"

namespace tagline::core {

// A mapping from each corpus's name to its entry.
const Node& catalog();

// The entry that `name` names; fails with its place if there is none.
const Node& find_corpus(const Node& name);

// Where an entry's files are, or will be once fetched: beside the catalogue if it is bundled, else
// below TAGLINE_CORPORA or the user's cache.
std::string corpus_folder(const Node& entry);

}  // namespace tagline::core

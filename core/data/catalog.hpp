// The corpora that a pipeline may name: corpora/catalog.yaml, and any file that TAGLINE_CATALOG
// names.
#pragma once

#include <string>
#include <vector>

#include "core/config/node.hpp"

namespace tagline::core {

// A mapping from each corpus's name to its entry.
const Node& catalog();

// The entry that `name` names; fails with its place if there is none.
const Node& find_corpus(const Node& name);

// Where an entry's files are, or will be once fetched: beside the catalogue if it is bundled, else
// below TAGLINE_CORPORA or the user's cache.
std::string corpus_folder(const Node& entry);

// The text of `about`, `language`, `licence` or `credit`.
std::string corpus_field(const Node& entry, const std::string& key);

// One of an entry's `files`.
struct CorpusFile {
  std::string name;
  std::string path;
  std::string sha256;  // in lower case
  std::string url;
  std::string member;  // its path in the archive at `url`; empty if that is the file itself
};
std::vector<CorpusFile> corpus_files(const Node& entry);

// How to get an entry's files, as the end of a message.
std::string fetch_remedy(const Node& entry);

inline constexpr std::string_view corpus_prefix = "corpus:";

// Turns a path written as corpus:NAME/FILE into that file's own, and fails if it is not there.
// Any other value is left as it is.
void locate_corpus_file(Node& path);

}  // namespace tagline::core

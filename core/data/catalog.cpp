#include "core/data/catalog.hpp"

#include <cstdlib>

#include "core/base/files.hpp"
#include "core/config/yaml.hpp"
#include "core/host/library.hpp"

namespace tagline::core {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string corpora_root() {
  if (auto chosen = environment("TAGLINE_CORPORA"); !chosen.empty()) return chosen;
  const std::string cache = environment("XDG_CACHE_HOME");
  return (cache.empty() ? environment("HOME") + "/.cache" : cache) + "/tagline/corpora";
}

}  // namespace

const Node& catalog() {
  static const Node entries = read_yaml(data_folder() + "/corpora/catalog.yaml");
  return entries;
}

const Node& find_corpus(const Node& name) {
  if (const Node* entry = catalog().find(name.as_text())) return *entry;
  throw name.place.failure("the catalogue has no corpus '{}'{}", name.text,
                           suggest(name.text, catalog().keys()));
}

std::string corpus_folder(const Node& entry) {
  if (const Node* bundled = entry.find("bundled")) return bundled->as_path();
  return absolute_path(entry.key, corpora_root());
}

}  // namespace tagline::core

#include "core/data/catalog.hpp"

#include <cstdlib>

#include "core/base/files.hpp"
#include "core/base/installation.hpp"
#include "core/config/yaml.hpp"
#include "core/io/strings.hpp"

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

// Corpora and their files are stored under their names, which must not lead to another folder.
void check_file_name(const Node& entry) {
  if (entry.key.empty() || entry.key.starts_with('.') || entry.key.find('/') != std::string::npos) {
    throw entry.key_place.failure("'{}' must be a plain name, with no '/' and no leading '.'",
                                  entry.key);
  }
}

Node read_catalogs() {
  Node entries = read_yaml(data_folder() + "/corpora/catalog.yaml");
  const std::string further = environment("TAGLINE_CATALOG");
  if (further.empty()) return entries;
  if (const auto why = why_unreadable(further); !why.empty()) {
    throw Failure("{}: {}; TAGLINE_CATALOG must name a catalogue file", further, why);
  }
  const Node own = read_yaml(further);
  if (own.is_null()) return entries;
  for (const Node& entry : own.as_map()) {
    check_file_name(entry);
    entries.set(entry.key, entry);
  }
  return entries;
}

}  // namespace

const Node& catalog() {
  static const Node entries = read_catalogs();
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

std::string corpus_field(const Node& entry, const std::string& key) {
  const Node* value = entry.find(key);
  if (value != nullptr) return value->as_text();
  return key == "licence" || key == "credit" ? "none stated" : "";
}

std::vector<CorpusFile> corpus_files(const Node& entry) {
  if (entry.find("bundled") != nullptr) return {};
  std::vector<CorpusFile> files;
  for (const Node& file : entry.at("files").as_map()) {
    check_file_name(file);
    file.allow_only({"sha256", "url", "member"}, fmt::format("file '{}'", file.key));
    const std::string sha256 = ascii_lower(file.at("sha256").as_text());
    if (sha256.size() != 64 || sha256.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw file.at("sha256").expected("64 hexadecimal digits, as sha256sum prints");
    }
    const Node* member = file.find("member");
    files.push_back({file.key, absolute_path(file.key, corpus_folder(entry)), sha256,
                     file.at("url").as_text(), member != nullptr ? member->as_text() : ""});
  }
  return files;
}

std::string fetch_remedy(const Node& entry) {
  return fmt::format(
      "; get it with 'tagline corpus fetch {}', or set TAGLINE_CORPORA to the folder that holds it",
      entry.key);
}

void locate_corpus_file(Node& path) {
  if (!path.text.starts_with(corpus_prefix)) return;
  const std::size_t slash = path.text.find('/');
  if (slash == std::string::npos) throw path.expected("corpus:NAME/FILE");
  Node name = path;
  name.text = path.text.substr(corpus_prefix.size(), slash - corpus_prefix.size());
  const Node& entry = find_corpus(name);
  const std::string file = path.text.substr(slash + 1);
  const Node* files = entry.find("files");
  if (files != nullptr && files->find(file) == nullptr) {
    throw path.place.failure("the corpus '{}' has no file '{}'{}", entry.key, file,
                             suggest(file, files->keys()));
  }
  path.text = absolute_path(file, corpus_folder(entry));
  if (const std::string why = why_unreadable(path.text); !why.empty()) {
    throw path.place.failure("cannot read {}: {}{}", path.text, why,
                             files != nullptr ? fetch_remedy(entry) : "");
  }
}

}  // namespace tagline::core

#include "core/formats/conllu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/formats/usual_names.hpp"
#include "core/io/cells.hpp"

namespace tagline::core::conllu {
namespace {

constexpr std::array<std::string_view, 10> standard_names{
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"};
constexpr std::string_view declaration_key = "global.columns";

}  // namespace

Columns::Columns() : Columns(Names(standard_names.begin(), standard_names.end())) {}

Columns::Columns(Names declared) : names(std::move(declared)) {
  Names short_names;
  for (const std::string& name : names) short_names.push_back(name.substr(name.rfind(':') + 1));
  layers = columns_of_header(short_names, {});
  for (std::size_t place = 0; place < names.size(); ++place) {
    // Two projects may have a column of one name.
    if (layers[place] != "_") continue;
    layers[place] = ascii_lower(names[place]);
    std::ranges::replace(layers[place], ':', '_');
  }
  id = find("id");
  form = find("word");
  misc = find("misc");
}

std::optional<Columns> Columns::declared_by(std::string_view line) {
  if (!line.starts_with('#')) return std::nullopt;
  line = trimmed(line.substr(1));
  if (!line.starts_with(declaration_key) || trimmed(take_until(line, '=')) != declaration_key)
    return std::nullopt;
  Cells cells;
  split_at_blanks(line, cells);
  return Columns(Names(cells.begin(), cells.end()));
}

std::string Columns::declaration() const {
  return fmt::format("# {} = {}\n", declaration_key, join(names, " "));
}

std::optional<std::size_t> Columns::find(std::string_view layer) const {
  const std::string name = ascii_lower(layer);
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::string own = ascii_lower(names[place]);
    if (layers[place] == name || own == name || own.ends_with(':' + name)) return place;
  }
  return std::nullopt;
}

bool are_universal(Dictionary tags) {
  static const Names universal{"ADJ",   "ADP",   "ADV",   "AUX", "CCONJ", "CONJ",
                               "DET",   "INTJ",  "NOUN",  "NUM", "PART",  "PRON",
                               "PROPN", "PUNCT", "SCONJ", "SYM", "VERB",  "X"};
  std::size_t known = 0;
  std::size_t others = 0;
  for (const Symbol tag : tags.symbols()) {
    if (tags[tag] != "_" && tags[tag] != "?") ++(contains(universal, tags[tag]) ? known : others);
  }
  return 9 * others <= known;
}

}  // namespace tagline::core::conllu

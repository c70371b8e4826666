// What the CoNLL-U reader and writer agree on.
#pragma once

#include <optional>
#include <string_view>
#include <tagline/layer.hpp>

#include "core/base/suggest.hpp"
#include "core/io/strings.hpp"

namespace tagline::core::conllu {

// The ten columns of CoNLL-U, or those that a file of CoNLL-U Plus declares. A layer that has no
// column is an entry of MISC.
struct Columns {
  Columns();
  explicit Columns(Names declared);
  // From "# global.columns = ID FORM PARSEME:MWE"; nothing from any other line.
  static std::optional<Columns> declared_by(std::string_view line);

  std::string declaration() const;
  std::optional<std::size_t> find(std::string_view layer) const;
  // Where the words come first, one may begin with '#'.
  bool is_comment(std::string_view line) const {
    line = trimmed(line);
    return line.starts_with('#') &&
           (form != 0 || line.starts_with("# ") || line.find('\t') == std::string_view::npos);
  }

  Names names;   // as declared
  Names layers;  // that each stands for: `word`, `mwe`
  std::optional<std::size_t> id;
  std::optional<std::size_t> form;
  std::optional<std::size_t> misc;
};

// The value of `key` in "key=value|key=value", as a part of `entries`.
inline std::optional<std::string_view> find_entry(std::string_view entries, std::string_view key) {
  while (!entries.empty()) {
    const std::string_view entry = take_until(entries, '|');
    if (entry.size() > key.size() && entry[key.size()] == '=' && entry.starts_with(key)) {
      return entry.substr(key.size() + 1);
    }
  }
  return std::nullopt;
}

// Whether these are Universal Dependencies' parts of speech, allowing for a slip in ten.
bool are_universal(Dictionary tags);

// Stands for '|' in a value of MISC.
inline constexpr std::string_view escaped_bar = "\\p";

}  // namespace tagline::core::conllu

// What the CoNLL-U reader and writer agree on.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "core/io/strings.hpp"

namespace tagline::core::conllu {

// The layer that each field stands for. Any other layer is an entry of MISC.
inline constexpr std::array<std::string_view, 10> layers{"",      "word", "lemma",  "pos",  "xpos",
                                                         "feats", "head", "deprel", "deps", "misc"};
inline constexpr std::size_t id = 0;
inline constexpr std::size_t form = 1;
inline constexpr std::size_t misc = 9;

inline std::optional<std::size_t> field_of(std::string_view layer) {
  const auto* found = std::ranges::find(layers, layer == "upos" ? "pos" : layer);
  if (found == layers.end()) return std::nullopt;
  return static_cast<std::size_t>(found - layers.begin());
}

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

// Stands for '|' in a value of MISC.
inline constexpr std::string_view escaped_bar = "\\p";

}  // namespace tagline::core::conllu

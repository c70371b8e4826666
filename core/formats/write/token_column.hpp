#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/write/shown.hpp"

namespace tagline::core {

// Appends a string as some format must write it. False if that changes what will be read back.
using Escape = bool (*)(std::string_view text, std::string& out);

// For a cell between tabs: tabs and line ends become spaces, and an empty cell becomes "_".
bool escape_cell(std::string_view text, std::string& out);

// For an item between spaces: as a cell, and spaces become "_".
bool escape_item(std::string_view text, std::string& out);

// Each string of the dictionary of one of the writer's layers.
StringList escaped(const FormatWriter& writer, std::size_t layer, Dictionary dictionary,
                   Escape escape);

// A shown layer of any kind, as one string for each token of the root: spans become tags,
// attributes are joined, and a sequence's best value stands at its first token. Each distinct
// string is escaped once.
class TokenColumn {
 public:
  // Of the labelled sequences that a derived view has for a sentence, `alternative` picks one. Of
  // spans that overlap, it picks a level below the layer's own.
  TokenColumn(const FormatWriter& writer, const Documents& documents, std::span<const Layer> layers,
              std::size_t layer, Escape escape, std::uint32_t alternative = 0);

  // "_" where the layer has nothing.
  std::string_view operator[](std::uint32_t token) const { return strings_[symbols_[token]]; }

  // For a layer of spans: how many columns of tags a sentence needs.
  std::uint32_t level_count(std::uint32_t sentence) const { return level_counts_[sentence]; }

  // How many bytes past the string's end `copy` may write.
  static constexpr std::size_t overrun = 16;

  // Returns the end of the copy. Moving a fixed size is several times faster than the exact one.
  char* copy(std::uint32_t token, char* target) const {
    const std::string_view text = (*this)[token];
    std::memcpy(target, text.data(), overrun);
    if (text.size() > overrun) std::memcpy(target, text.data(), text.size());
    return target + text.size();
  }

 private:
  StringList strings_;
  std::vector<Symbol> symbols_;
  std::vector<std::uint32_t> level_counts_;
};

}  // namespace tagline::core

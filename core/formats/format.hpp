#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/suggest.hpp"

namespace tagline::core {

enum class Format : std::uint8_t {
  text,
  lines,
  conll,
  conllu,
  jsonl,
  slash,
  crfsuite,
  table,
  inline_spans,  // written "inline"
  html,
};

std::string_view name_of(Format format);
std::optional<Format> parse_format(std::string_view name);
Names readable_formats();
Names writable_formats();

// Whether its columns are known by their order alone, so that the user has to name them.
inline bool has_positional_columns(Format format) {
  return format == Format::conll || format == Format::slash || format == Format::table;
}

// By the file's ending, seen through ".gz". Nothing for ".txt", which may be text or columns.
std::optional<Format> format_of_path(std::string_view path);

}  // namespace tagline::core

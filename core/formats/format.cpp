#include "core/formats/format.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// In the order of Format.
constexpr std::array<std::string_view, 10> format_names{
    "text", "lines", "conll", "conllu", "jsonl", "slash", "crfsuite", "table", "inline", "html"};

constexpr std::array<std::pair<std::string_view, Format>, 11> endings{{
    {".conll", Format::conll},
    {".iob", Format::conll},
    {".iob2", Format::conll},
    {".bio", Format::conll},
    {".tsv", Format::conll},
    {".conllu", Format::conllu},
    {".jsonl", Format::jsonl},
    {".ndjson", Format::jsonl},
    {".crfsuite", Format::crfsuite},
    {".html", Format::html},
    {".htm", Format::html},
}};

}  // namespace

std::string_view name_of(Format format) { return format_names[static_cast<std::size_t>(format)]; }

std::optional<Format> parse_format(std::string_view name) {
  const auto* found = std::ranges::find(format_names, name);
  if (found == format_names.end()) return std::nullopt;
  return static_cast<Format>(found - format_names.begin());
}

Names readable_formats() {
  return {"text", "lines", "conll", "conllu", "jsonl", "slash", "crfsuite", "table"};
}

Names writable_formats() {
  return {"conll", "conllu", "jsonl", "lines", "slash", "crfsuite", "inline", "html"};
}

std::optional<Format> format_of_path(std::string_view path) {
  std::string name = ascii_lower(path);
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  for (const auto& [ending, format] : endings) {
    if (name.ends_with(ending)) return format;
  }
  return std::nullopt;
}

}  // namespace tagline::core

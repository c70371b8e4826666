#include "core/formats/csv.hpp"

#include <algorithm>
#include <tagline/text/unicode.hpp>

#include "core/io/strings.hpp"

namespace tagline::core::csv {
namespace {

// Lines are read with every kind of end made LF, so a CR is written as the symbol for it.
constexpr std::string_view return_symbol = "\u240D";

bool begins_formula(std::string_view text) {
  const std::string_view first = text::first_code_points(text::visible_part(text), 1);
  return text.starts_with('\t') || text.starts_with('\r') || text.starts_with(return_symbol) ||
         (!first.empty() && std::string_view("=+-@\uFF1D\uFF0B\uFF0D\uFF20\u2212").find(first) !=
                                std::string_view::npos);
}

// Dates take many forms in many languages ("3-4", "Sept2", "1. Mai", "5月3日"), so any digit will
// do.
bool may_be_value(std::string_view text) {
  if (text::Categories(text).has(text::Category::digit)) return true;
  static constexpr std::string_view values =
      " true false wahr falsch vrai faux verdadero verdadeiro falso vero waar onwaar #n/a #null! "
      "#name? #num! #ref! #value! ";
  const std::string word = ' ' + ascii_lower(trimmed(text)) + ' ';
  return values.find(word) != std::string_view::npos;
}

bool needs_guard(std::string_view text) {
  return text.starts_with('\'') || begins_formula(text) || may_be_value(text);
}

}  // namespace

bool write_cell(std::string_view text, std::string& out) {
  const bool is_quoted =
      text.find_first_of(",;\t\"\n") != std::string_view::npos || trimmed(text) != text;
  if (is_quoted) out += '"';
  if (needs_guard(text)) out += '\'';
  for (const char byte : text) {
    if (byte == '\r') {
      out.append(return_symbol);
    } else {
      out.append(byte == '"' ? 2 : 1, byte == '\0' ? ' ' : byte);
    }
  }
  if (text.empty()) out += '_';
  if (is_quoted) out += '"';
  return !text.empty() && text.find('\0') == std::string_view::npos &&
         text.find(return_symbol) == std::string_view::npos;
}

void unguard(std::string& cell) {
  if (cell.starts_with('\'') && needs_guard(std::string_view(cell).substr(1))) cell.erase(0, 1);
  for (std::size_t at = 0; (at = cell.find(return_symbol, at)) != std::string::npos;) {
    cell.replace(at, return_symbol.size(), "\r");
  }
}

}  // namespace tagline::core::csv

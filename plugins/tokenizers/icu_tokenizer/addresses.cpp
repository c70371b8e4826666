#include "addresses.hpp"

#include <algorithm>

namespace tagline::tokenizer {
namespace {

// Mail allows no more before the @. The bound keeps "a-a-a-..." from being read over and over.
constexpr Offset max_name_bytes = 64;

// Runs of letters and digits, with one of `links` between each two.
Offset name_end(Text text, Offset begin, std::u32string_view links) {
  return text.skip(begin, [&](Character c) {
    return c.end - begin <= max_name_bytes &&
           (c.is_plain() || (c.is_any_of(links) && text.after(c).is_plain()));
  });
}

bool is_country_code(std::string_view ending) {
  return ending.size() == 2 &&
         std::ranges::all_of(ending, [](char c) { return c >= 'a' && c <= 'z'; });
}

// A URL leaves out the punctuation at its end, and a bracket that it did not open.
Offset url_end(Text text, Offset begin) {
  Offset end = begin;
  int open_brackets = 0;
  Character last = text.before(begin);
  for (Character c = text.at(begin); !c.is_space(); last = c, c = text.after(c)) {
    if (c.is_any_of(U"<>\"") || (c.code >= 0x80 && !c.is_in_word())) break;
    // Chinese or Thai prose resumes with no space; a part of the path would follow a delimiter.
    if (c.type == Class::complex_letter && last.code < 0x80 && last.is_plain()) break;
    if (c.is_any_of(U"([{")) ++open_brackets;
    if (c.is_any_of(U")]}") && --open_brackets < 0) break;
    if (!c.is_any_of(U".,;:!?'*([{")) end = c.end;
  }
  return end;
}

}  // namespace

std::optional<Offset> address_end(Text text, Offset begin, const WordSet& name_endings) {
  const Offset end = name_end(text, begin, U".-+%");
  const std::string_view name = text.slice(begin, end);
  const std::string_view rest = text.from(end);
  if (name.empty()) return std::nullopt;

  if (rest.starts_with('@') && text.at(end + 1).is_plain()) return name_end(text, end + 1, U".-");
  const auto dot = name.rfind('.');
  if (dot == std::string_view::npos) {
    const bool is_scheme = rest.starts_with("://") || (name == "mailto" && rest.starts_with(':'));
    return is_scheme ? std::optional(url_end(text, end)) : std::nullopt;
  }
  const std::string_view ending = name.substr(dot + 1);
  if (!name.starts_with("www.") && !is_country_code(ending) && !name_endings.contains(ending)) {
    return std::nullopt;
  }
  const bool has_port = rest.starts_with(':') && text.at(end + 1).is_digit();
  return rest.starts_with('/') || has_port ? url_end(text, end) : end;
}

}  // namespace tagline::tokenizer

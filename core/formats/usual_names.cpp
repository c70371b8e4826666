#include "core/formats/usual_names.hpp"

#include <algorithm>
#include <array>
#include <tagline/text/unicode.hpp>
#include <utility>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// The likeliest come first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> synonyms{{
    {"word", "word words token tokens form text"},
    {"pos", "pos upos postag postags"},
    {"chunk", "chunk chunks chunktag chunktags"},
    {"ner", "ner nertag nertags nerlabel ne netag entity entities namedentity"},
}};
constexpr std::string_view any_label = "tag tags label labels bio iob iob2 biotag iobtag";
constexpr std::string_view other_columns = "xpos lemma gold guess pred predicted prediction";

bool is_among(std::string_view name, std::string_view list) {
  while (!list.empty()) {
    if (take_until(list, ' ') == name) return true;
  }
  return false;
}

bool names_number_of(std::string_view cell, std::string_view things) {
  const std::string name = letters_of(cell);
  while (!things.empty()) {
    const std::string_view thing = take_until(things, ' ');
    if (!name.starts_with(thing)) continue;
    const std::string_view rest = std::string_view(name).substr(thing.size());
    if (rest.empty() || is_among(rest, "id ids idx index key no nr num number")) return true;
  }
  return false;
}

}  // namespace

std::string letters_of(std::string_view cell) {
  std::string name = ascii_lower(text::visible_part(cell));
  std::erase_if(name, [](char byte) {
    return std::string_view(" _-.#").find(byte) != std::string_view::npos;
  });
  return name;
}

bool is_usual_column_name(std::string_view cell) {
  const std::string name = letters_of(cell);
  return is_among(name, any_label) || is_among(name, other_columns) ||
         std::ranges::any_of(synonyms, [&](auto column) { return is_among(name, column.second); });
}

bool names_sentences(std::string_view cell) {
  return names_number_of(cell, "sentence sent sequence seq utterance") || letters_of(cell) == "sid";
}

bool names_documents(std::string_view cell) { return names_number_of(cell, "document doc"); }

Names columns_of_header(const Names& cells, const Names& wanted) {
  Names names;
  for (const std::string& cell : cells) {
    std::string name = ascii_lower(text::visible_part(cell));
    for (const std::string& own : wanted) {
      if (ascii_lower(own) == name) name = own;
    }
    names.push_back(name.empty() || contains(names, name) ? "_" : name);
  }
  const auto rename = [&](std::string_view name, std::string_view others) {
    while (!others.empty() && !contains(names, name)) {
      const auto found = std::ranges::find(names, take_until(others, ' '), letters_of);
      if (found != names.end() && !contains(wanted, *found)) *found = name;
    }
  };
  for (const auto& [name, others] : synonyms) rename(name, others);
  Names absent = wanted;
  std::erase_if(absent, [&](const auto& name) { return name == "word" || contains(names, name); });
  if (absent.size() == 1) rename(absent[0], any_label);
  return names;
}

bool is_in_capitals(std::string_view label) {
  return !label.empty() && !is_digit(label.front()) &&
         std::ranges::none_of(label.substr(0, label.find_first_of("-_")), [](unsigned char byte) {
           return (byte >= 'a' && byte <= 'z') || byte > 0x7F;
         });
}

}  // namespace tagline::core

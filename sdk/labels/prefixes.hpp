// The parts of one tag.
#pragma once

#include <algorithm>
#include <array>
#include <tagline/labels/tags.hpp>

namespace tagline::labels {

struct Prefix {
  std::string_view text;
  Position position;
};

inline constexpr std::array<Prefix, 15> prefixes{{{"B", Position::begin},
                                                  {"I", Position::inside},
                                                  {"M", Position::inside},
                                                  {"L", Position::last},
                                                  {"E", Position::last},
                                                  {"U", Position::unit},
                                                  {"S", Position::unit},
                                                  {"BEGIN", Position::begin},
                                                  {"IN", Position::inside},
                                                  {"INSIDE", Position::inside},
                                                  {"MIDDLE", Position::inside},
                                                  {"LAST", Position::last},
                                                  {"END", Position::last},
                                                  {"UNIT", Position::unit},
                                                  {"SINGLE", Position::unit}}};

inline bool is_outside(std::string_view label) {
  return label == "O" || label == "OUT" || label == "OUTSIDE";
}

inline char capital(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

struct PrefixedLabel {
  Position position;
  std::string_view type;
};

inline std::optional<PrefixedLabel> split_prefix(std::string_view label) {
  const std::size_t split = label.find_first_of("-_");
  std::string_view head = label.substr(0, split);
  // A word in lower case, as in `last_name`, is more likely a type than a prefix.
  const char letter = head.size() == 1 ? capital(head[0]) : '\0';
  if (letter != '\0') head = {&letter, 1};
  const auto* prefix = std::ranges::find(prefixes, head, &Prefix::text);
  if (prefix == prefixes.end()) return std::nullopt;
  if (split == std::string_view::npos) {
    if (label == "IN") return std::nullopt;  // Penn's tag for prepositions
    return PrefixedLabel{prefix->position, {}};
  }
  const std::string_view type = label.substr(split + 1);
  if (type.empty() || type == "O" || type == "o") return std::nullopt;
  return PrefixedLabel{prefix->position, type};
}

}  // namespace tagline::labels

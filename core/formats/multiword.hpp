#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tagline/layer.hpp>

#include "core/io/strings.hpp"

namespace tagline::core {

// The bytes of the next word of a multiword token, taken from the `rest` of the token. Words that
// do not spell it, such as "à" and "le" in "au", share what is left.
inline Range take_word(std::string_view text, Range& rest, std::string_view word, bool is_last) {
  const std::string_view left = slice(text, rest);
  if (is_last || word.size() >= left.size() || !left.starts_with(word)) return rest;
  const std::uint32_t begin = rest.begin;
  rest.begin += static_cast<std::uint32_t>(word.size());
  return {begin, rest.begin};
}

// A word as written: its bytes of the text, unless it is among those that do not spell their token.
inline std::string_view word_of(std::string_view text, std::span<const Range> tokens,
                                const std::map<std::uint32_t, std::string>& respelt,
                                std::uint32_t token) {
  const auto found = respelt.find(token);
  return found == respelt.end() ? slice(text, tokens[token]) : found->second;
}

// Calls visit(first, past) with the words of each token as written. `multiword` are in order.
template <class Visit>
void for_each_token(Indices words, std::span<const Range> multiword, const Visit& visit) {
  auto run = std::ranges::lower_bound(multiword, words.first(), {}, &Range::begin);
  for (std::uint32_t first = words.first(), past = 0; first < words.past(); first = past) {
    past = run != multiword.end() && run->begin == first ? run++->end : first + 1;
    visit(first, past);
  }
}

}  // namespace tagline::core

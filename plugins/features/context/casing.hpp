#pragma once

#include <cstdint>
#include <tagline/builders.hpp>
#include <vector>

#include "recurrences.hpp"

namespace tagline::context {

// Where a capital letter says something about its word, and where the sentence called for it.
class Casing {
 public:
  explicit Casing(Layer words);

  bool has_letters(std::uint32_t unit) const { return case_at(unit) != Case::no_letters; }
  bool has_capital(std::uint32_t unit) const {
    return case_at(unit) == Case::capitalised || case_at(unit) == Case::upper;
  }

  // The style of each unit's sentence, and whether the unit opens it.
  const Labels& sentence_styles() const { return styles_; }
  // How each unit's word is written elsewhere, in the places where the writer had a choice.
  Labels elsewhere(const Recurrences& recurrences) const;

 private:
  enum class Case : std::uint8_t { lower, capitalised, upper, uncased, no_letters };
  enum class Style : std::uint8_t { plain, title, brief, upper, lower, uncased };
  // Bits, so that the choices of several places can be joined.
  enum Choice : std::uint8_t { no_choice, chose_lower, chose_capital };

  static Case case_of(std::string_view word);
  Case case_at(std::uint32_t unit) const { return cases_[words_.label(unit)]; }
  Style style_of(Indices sentence) const;
  void read(Indices sentence);

  Layer words_;
  std::vector<Case> cases_;      // for each distinct word
  std::vector<Choice> choices_;  // for each unit
  Labels styles_;
};

}  // namespace tagline::context

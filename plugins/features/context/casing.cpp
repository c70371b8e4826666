#include "casing.hpp"

#include <tagline/text/unicode.hpp>

namespace tagline::context {
namespace {

// A sentence of so few words may be mostly entities without being a headline.
constexpr std::uint32_t max_words_in_brief = 3;

bool may_precede_a_sentence(std::string_view word) {
  return word.size() == 1 && std::string_view("\".:!?").find(word[0]) != std::string_view::npos;
}

}  // namespace

Casing::Casing(Layer words) : words_(words), choices_(words.view().unit_count(), no_choice) {
  const Dictionary dictionary = words.dictionary();
  cases_.reserve(dictionary.size());
  for (const Symbol word : dictionary.symbols()) cases_.push_back(case_of(dictionary[word]));
  // Two symbols for each Style, in its order.
  for (const char* style : {"plain", "title", "brief", "upper", "lower", "uncased"}) {
    styles_.symbol(style);
    styles_.symbol(style, "-first");
  }
  for (const auto sentence : words.view().sequences()) read(words.view().sequence(sentence));
}

Casing::Case Casing::case_of(std::string_view word) {
  using text::Category;
  const text::Categories found(word);
  if (found.has(Category::uppercase)) {
    return found.has(Category::lowercase) ? Case::capitalised : Case::upper;
  }
  if (found.has(Category::lowercase)) return Case::lower;
  return found.has(Category::uncased) ? Case::uncased : Case::no_letters;
}

Casing::Style Casing::style_of(Indices sentence) const {
  std::array<std::uint32_t, static_cast<std::size_t>(Case::no_letters) + 1> counts{};
  for (const auto unit : sentence) ++counts[static_cast<std::size_t>(case_at(unit))];
  const auto [lower, capitalised, upper, uncased, no_letters] = counts;
  const std::uint32_t cased = lower + capitalised + upper;
  if (cased <= uncased) return Style::uncased;
  if (lower == cased) return Style::lower;
  if (upper == cased) return Style::upper;
  if (2 * lower >= cased) return Style::plain;
  return cased <= max_words_in_brief ? Style::brief : Style::title;
}

void Casing::read(Indices sentence) {
  const Style style = style_of(sentence);
  bool is_at_start = true;
  for (const auto unit : sentence) {
    const bool is_first = is_at_start && has_letters(unit);
    styles_.add(2 * static_cast<Symbol>(style) + (is_first ? 1 : 0));
    if (case_at(unit) == Case::lower && style != Style::lower) choices_[unit] = chose_lower;
    if (has_capital(unit) && style == Style::plain && !is_first) choices_[unit] = chose_capital;
    is_at_start = !has_letters(unit) && (is_at_start || may_precede_a_sentence(words_.text(unit)));
  }
}

Labels Casing::elsewhere(const Recurrences& recurrences) const {
  Labels labels;
  // A symbol for each set of Choices.
  for (const char* name : {"unclear", "lower", "capital", "both"}) labels.symbol(name);
  const Symbol alone = labels.symbol("alone");
  Recurrences::Buffer buffer;
  for (const auto unit : words_.view().units()) {
    const auto others = recurrences.of(unit, buffer);
    Symbol choices = no_choice;
    for (const auto other : others) choices |= choices_[other];
    labels.add(others.empty() ? alone : choices);
  }
  return labels;
}

}  // namespace tagline::context

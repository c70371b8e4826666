#include "core/data/spacing.hpp"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

struct Ends {
  explicit Ends(std::string_view token) {
    const auto text = icu::UnicodeString::fromUTF8(token);
    first = text.char32At(0);
    last = text.char32At(text.length() - 1);
    is_single = text.countChar32() == 1;
    for (std::int32_t at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
      is_word = is_word || u_isalnum(text.char32At(at)) != 0;
    }
  }

  UChar32 first;
  UChar32 last;
  bool is_single;
  bool is_word = false;
};

bool is_one_of(UChar32 code, std::u32string_view codes) {
  return codes.find(static_cast<char32_t>(code)) != std::u32string_view::npos;
}

// Chinese, Japanese, Thai and the like, with their punctuation; not Korean, nor emoji.
bool is_unspaced(UChar32 code) {
  const auto width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT ||
         ((width == U_EA_WIDE || width == U_EA_FULLWIDTH) &&
          u_getIntPropertyValue(code, UCHAR_HANGUL_SYLLABLE_TYPE) == U_HST_NOT_APPLICABLE &&
          u_hasBinaryProperty(code, UCHAR_EMOJI_PRESENTATION) == 0);
}

bool joins_previous(std::string_view token, const Ends& ends) {
  if (ends.is_word)
    return (is_one_of(ends.first, U"'’") && token.size() <= 5) || ascii_lower(token) == "n't";
  const bool is_emoticon = !ends.is_single && is_one_of(ends.first, U":;");
  return token == "''" || (!is_emoticon && is_one_of(ends.first, U",.;:!?%)]}…”।॥،؛؟۔"));
}

bool joins_next(std::string_view token, const Ends& ends) {
  if (ends.is_word) return is_one_of(ends.last, U"'’") && token.size() <= 4;  // as l' and qu'
  return token == "``" || (ends.is_single && is_one_of(ends.last, U"([{“„¿¡$£"));
}

}  // namespace

Spacing::Spacing(Layer words) {
  std::vector<std::size_t> counts(words.dictionary().size());
  for (const auto token : words.view().units()) ++counts[words.label(token)];
  std::size_t lone_commas = 0;
  std::size_t kept_commas = 0;
  std::size_t long_words = 0;
  bool has_unspaced = false;
  for (const Symbol symbol : words.dictionary().symbols()) {
    const Ends ends(words.dictionary()[symbol]);
    if (ends.last == ',') (ends.is_word ? kept_commas : lone_commas) += counts[symbol];
    if (!ends.is_single) long_words += counts[symbol];
    has_unspaced = has_unspaced || is_unspaced(ends.first);
  }
  keeps_marks_ = kept_commas > lone_commas;
  are_characters_ = has_unspaced && long_words == 0;
}

std::vector<bool> Spacing::spaces(std::span<const std::string_view> tokens) const {
  std::vector<bool> spaces;
  bool is_joined = true;
  bool is_in_quotes = false;
  for (const std::string_view token : tokens) {
    const Ends ends(token);
    const bool is_quote = token == "\"";
    const bool closes = is_quote ? is_in_quotes : joins_previous(token, ends);
    spaces.push_back(!is_joined && (keeps_marks_ || !(closes || is_unspaced(ends.first))));
    is_in_quotes = is_in_quotes != is_quote;
    is_joined = !keeps_marks_ &&
                (is_quote ? is_in_quotes
                          : joins_next(token, ends) || is_unspaced(ends.last) || are_characters_);
  }
  return spaces;
}

bool joins_next_sentence(std::string_view token) {
  return is_one_of(Ends(token).last, U"。！？」』");
}

}  // namespace tagline::core

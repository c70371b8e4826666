#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tagline/text/graphemes.hpp>
#include <tagline/text/unicode.hpp>
#include <vector>

namespace tagline::word_form {

enum class Unit : std::uint8_t { grapheme, code_point };

// A text whose characters have been found.
class Characters {
 public:
  Characters(std::string_view text, const std::vector<std::uint32_t>& offsets)
      : text_(text), offsets_(&offsets) {}

  std::size_t size() const { return offsets_->size() - 1; }
  std::string_view slice(std::size_t first, std::size_t count) const {
    return text_.substr((*offsets_)[first], (*offsets_)[first + count] - (*offsets_)[first]);
  }

 private:
  std::string_view text_;
  const std::vector<std::uint32_t>* offsets_;
};

// The forms of one word at a time. Each is worked out when first asked for, in buffers that serve
// word after word, and is valid until the next `read`.
class Spelling {
 public:
  Spelling(std::string_view language, Unit unit) : language_(language), unit_(unit) {}

  // A very long word is read as its two ends, so that no word costs much.
  void read(std::string_view word);

  std::string_view lower();        // "Straße" -> "strasse"
  std::string_view normal();       // "B-५2" -> "b-00"
  std::string_view stem();         // "Moskvoy" -> "moskv"
  std::string_view shape();        // "McDonald99" -> "XxXxxxx99"
  std::string_view brief_shape();  // "McDonald99" -> "XxXx9"
  std::string_view bare() const;   // "(St.)," -> "St"; a word of marks alone stays whole
  std::string_view tail() const;   // "(St.)," -> ".),"
  std::string_view script() const;
  std::string_view letter_case();
  text::Categories categories();
  Characters characters();  // of the normal form

 private:
  std::string language_;
  Unit unit_;
  text::GraphemeCutter graphemes_;

  std::string_view word_;
  std::string abridged_;
  // These are empty until they are worked out.
  std::string lower_;
  std::string normal_;
  std::string shape_;
  std::string brief_shape_;
  std::optional<text::Categories> categories_;
  std::vector<std::uint32_t> offsets_;
};

}  // namespace tagline::word_form

// What word features need to know about characters. All text is UTF-8, and ASCII is quick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tagline::text {

// Unicode's general categories, as coarsely as features want them.
enum class Category : std::uint8_t {
  uppercase,  // title case too
  lowercase,
  uncased,  // any other letter
  mark,     // an accent or a vowel sign
  digit,    // a decimal digit of any script
  hyphen,   // a dash of any length
  punctuation,
  currency,
  symbol,  // emoji, fractions and the unassigned too
  space,
  invisible,  // joiners, soft hyphens, marks of direction, controls
};

struct CodePoint {
  char32_t value = 0;
  Category category = Category::invisible;
  std::string_view bytes;
};

// As in `for (const CodePoint& c : CodePoints(word))`. Ill-formed bytes are read as U+FFFD.
class CodePoints {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view rest) : rest_(rest) { ++*this; }
    const CodePoint& operator*() const { return current_; }
    void operator++();
    bool operator==(std::nullptr_t) const { return current_.bytes.empty(); }

   private:
    std::string_view rest_;
    CodePoint current_;
  };

  explicit CodePoints(std::string_view text) : text_(text) {}

  Iterator begin() const { return Iterator(text_); }
  static std::nullptr_t end() { return nullptr; }

 private:
  std::string_view text_;
};

// The categories that occur in a text.
class Categories {
 public:
  explicit Categories(std::string_view text) {
    for (const CodePoint& c : CodePoints(text)) bits_ |= bit(c.category);
  }
  bool has(Category category) const { return (bits_ & bit(category)) != 0; }

 private:
  static unsigned bit(Category category) { return 1U << static_cast<unsigned>(category); }

  unsigned bits_ = 0;
};

// The first or last `count` code points, or all if there are fewer.
std::string_view first_code_points(std::string_view text, int count);
std::string_view last_code_points(std::string_view text, int count);

// Without ASCII spaces and tabs at either end.
std::string_view trim(std::string_view text);
// Without the spaces, of any width, and the invisible characters at either end. A joiner beside a
// letter that is not ASCII stays, since some scripts spell with it.
std::string_view visible_part(std::string_view text);

// The script's English name, such as "Devanagari"; empty for what all scripts share.
std::string_view script_of(char32_t code_point);
// Whether it is of a script that puts no spaces between words, such as Han or Thai.
bool is_written_unspaced(char32_t code_point);

// These two replace `out`, which must not hold `text`. The language matters to Turkic I.
void fold_case(std::string_view text, std::string_view language, std::string& out);
void compose(std::string_view text, std::string& out);  // to NFC
// These two likewise. Each maps a code point to one code point, so places in a word stay as they
// are.
void to_lower(std::string_view text, bool is_turkic, std::string& out);
void to_upper(std::string_view text, bool is_turkic, std::string& out);

// The hash that Dictionary::hash gives, so a model may store it.
std::uint64_t hash(std::string_view text);

}  // namespace tagline::text

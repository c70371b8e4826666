// The rules of UAX #29 for Unicode 15.0, with CLDR's for Indic conjuncts, as ICU 72 has them. Later
// ICUs cut Khmer, Burmese and others differently, which would change a trained model's features.
#include <algorithm>
#include <tagline/text/graphemes.hpp>
#include <tagline/text/unicode.hpp>

#include "grapheme_classes.hpp"

namespace tagline::text {
namespace {

GraphemeClass grapheme_class(char32_t code_point) {
  if (code_point >= ' ' && code_point < 0x7F) return GraphemeClass::other;
  const auto* next = std::ranges::upper_bound(grapheme_runs, code_point, {}, &GraphemeRun::first);
  return static_cast<GraphemeClass>(next[-1].kind);
}

// Is given a text's code points in turn.
class ClusterRules {
 public:
  bool begins_cluster(char32_t code_point) {
    const GraphemeClass kind = grapheme_class(code_point);
    const bool is_joined = (last_ == '\r' && code_point == '\n') || joins(kind);
    sequence_ = sequence_after(kind);
    last_ = code_point;
    last_kind_ = kind;
    return !is_joined;
  }

 private:
  using enum GraphemeClass;

  // How far the text has come in a rule that looks back past one code point.
  enum class Sequence : std::uint8_t { none, letter, linked, emoji, joined_emoji, half_flag };

  bool joins(GraphemeClass kind) const {
    constexpr char32_t first_syllable = 0xAC00;
    constexpr char32_t endings = 28;  // of which the first is none
    if (last_kind_ == control || kind == control) return false;
    if (last_kind_ == prepend) return true;
    switch (kind) {
      case extend:
      case combining:
      case virama:
      case joiner:
      case spacing_mark:
        return true;
      case consonant:
        return sequence_ == Sequence::linked;
      case pictograph:
        return sequence_ == Sequence::joined_emoji;
      case regional_indicator:
        return sequence_ == Sequence::half_flag;
      case leading:
      case syllable:
        return last_kind_ == leading;
      case vowel:
        return last_kind_ == leading || last_kind_ == vowel ||
               (last_kind_ == syllable && (last_ - first_syllable) % endings == 0);
      case trailing:
        return last_kind_ == vowel || last_kind_ == trailing || last_kind_ == syllable;
      default:
        return false;
    }
  }

  Sequence sequence_after(GraphemeClass kind) const {
    if (kind == consonant) return Sequence::letter;
    if (kind == pictograph) return Sequence::emoji;
    if (kind == regional_indicator && sequence_ != Sequence::half_flag) return Sequence::half_flag;
    if (sequence_ == Sequence::letter || sequence_ == Sequence::linked) {
      if (kind == virama) return Sequence::linked;
      if (kind == combining || kind == joiner) return sequence_;
    } else if (sequence_ == Sequence::emoji) {
      if (kind == joiner) return Sequence::joined_emoji;
      if (kind == extend || kind == combining || kind == virama) return sequence_;
    }
    return Sequence::none;
  }

  char32_t last_ = 0;
  GraphemeClass last_kind_ = control;
  Sequence sequence_ = Sequence::none;
};

}  // namespace

void cut_code_points(std::string_view text, std::vector<std::uint32_t>& offsets) {
  offsets.assign(1, 0);
  for (const CodePoint& c : CodePoints(text)) {
    offsets.push_back(offsets.back() + static_cast<std::uint32_t>(c.bytes.size()));
  }
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): plugins call it on an object
void GraphemeCutter::cut(std::string_view text, std::vector<std::uint32_t>& offsets) {
  offsets.clear();
  ClusterRules rules;
  for (const CodePoint& c : CodePoints(text)) {
    if (rules.begins_cluster(c.value)) offsets.push_back(c.bytes.data() - text.data());
  }
  offsets.push_back(text.size());
}

}  // namespace tagline::text

#include "line_breaks.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "punctuation.hpp"

namespace tagline::tokenizer {
namespace {

using Line = LineBreaks::Line;

constexpr std::size_t nearby_lines = 4;  // on each side
constexpr Offset max_wrap_width = 160;
constexpr Offset min_prose_width = 32;  // below it, lines with no stop at all are a list
constexpr Offset min_wrap_width = 24;   // below it, a line must have three words to count as full

Offset width_of(std::string_view bytes) {
  Offset width = 0;
  for (const char byte : bytes) width += U8_IS_TRAIL(byte) ? 0 : 1;
  return width;
}

class Paragraph {
 public:
  Paragraph(Text text, const Rules& rules, std::span<const Line> lines)
      : text_(text), rules_(&rules), lines_(lines) {}

  // Whether a sentence ends with line `i`, which is not the last.
  bool breaks_after(std::size_t i) {
    const Line line = lines_[i];
    const bool was_in_prose = std::exchange(in_prose_, false);
    is_list_ = is_list_ || has_bullet(line);
    if (is_heading(line) || is_heading(lines_[i + 1])) return true;
    const Offset width = wrap_width(i);
    const bool full = is_full(i, width);
    if (has_bullet(lines_[i + 1]) && (is_list_ || !full || last_of(line).code == ':')) return true;
    if (ends_in_stop(line)) return !full || !may_be_wrapped_at_stop(i, width);
    const Character next = text_.at(lines_[i + 1].begin);
    // Queries and transcripts have neither a first capital nor any stop.
    if (lines_.size() > 2 && text_.at(lines_[0].begin).is_lower() && !has_stop()) {
      return !is_unfinished(line, next);
    }
    if (full && next.is_lower()) {
      // Some line is the longest even where each is a sentence.
      in_prose_ =
          was_in_prose || ((width >= min_prose_width || has_stop()) && wrap_votes(i, width) > -4);
      if (in_prose_) return false;
    }
    if (is_unfinished(line, next)) return false;
    return full ? !is_wrapped(i, width) : !is_ragged_prose(i, width);
  }

 private:
  // If so, the usual rules judge the stop.
  bool may_be_wrapped_at_stop(std::size_t i, Offset width) const {
    const bool is_initial = last_word(lines_[i]).size() == 2;
    const bool is_block = lines_.size() > nearby_lines && width >= min_wrap_width;
    return wrap_votes(i, width) >= (is_initial || is_block ? 0 : 1);
  }

  // For a full line before a word that may start a sentence.
  bool is_wrapped(std::size_t i, Offset width) {
    if (width > max_wrap_width) return false;
    const int votes = wrap_votes(i, width);
    if (!has_stop()) return width >= min_prose_width && has_prose_near(i) && votes > 0;
    const bool is_narrow_block = width < min_wrap_width && lines_.size() > 2;
    if (is_narrow_block && votes <= 0 && !has_prose_near(i)) return false;
    const Offset next = lines_[i + 1].begin;
    const std::string_view word = text_.slice(next, text_.skip_word(next));
    const bool is_opener =
        word.size() > 1 && text_.at(next).is_upper() && rules_->openers.contains(word);
    return votes >= (is_opener ? 1 : 0);
  }

  // For a line that ends early.
  bool is_ragged_prose(std::size_t i, Offset width) {
    const Line line = lines_[i];
    const Line next = lines_[i + 1];
    const std::string_view word = last_word(line);
    const bool is_one_word = word.size() == line.end - line.begin;
    if (text_.at(next.begin).is_lower()) {
      if (indent_of(next) > indent_of(line)) return true;
      const int votes = wrap_votes(i, width);
      return has_stop() && votes >= (is_one_word && text_.at(line.begin).is_upper() ? 1 : 0);
    }
    return !is_one_word && indent_of(next) > indent_of(line) && next.width <= line.width &&
           Text(word).at(0).is_lower();
  }

  // Positive if the other lines nearby look wrapped, negative if they look like a sentence each.
  int wrap_votes(std::size_t i, Offset width) const {
    int votes = 0;
    for (std::size_t j = first_near(i); j < past_near(i); ++j) {
      // A heading says nothing of the lines below it.
      if (j == i || j + 1 == lines_.size() || (j == 0 && is_title(width))) continue;
      votes += vote_of(j, width);
    }
    if (holds_sentence_end(lines_[i]) || holds_sentence_end(lines_[i + 1])) votes += 2;
    return votes;
  }

  bool is_title(Offset width) const { return !is_full(0, width) && !ends_in_stop(lines_[0]); }

  // After a word too long for most abbreviations.
  bool holds_sentence_end(Line line) const {
    const std::string_view bytes = content(line).from(0);
    for (auto at = bytes.find(". ", 4); at != std::string_view::npos;
         at = bytes.find(". ", at + 1)) {
      const Offset period = line.begin + static_cast<Offset>(at);
      const Text word(text_.slice(period - 4, period));
      if (text_.at(period + 2).is_upper() && text_.before(period).is_lower() &&
          !word.contains_space()) {
        return true;
      }
    }
    return false;
  }

  int vote_of(std::size_t i, Offset width) const {
    if (ends_in_stop(lines_[i])) return is_full(i, width) && width >= min_wrap_width ? 0 : -1;
    const Character next = text_.at(lines_[i + 1].begin);
    if (!is_full(i, width)) return next.is_lower() && lines_.size() <= nearby_lines ? 0 : -1;
    if (next.is_lower()) return 2;
    const bool shows_case = next.is_upper() && !last_of(lines_[i]).is_upper();
    return shows_case ? 0 : 1;
  }

  Offset wrap_width(std::size_t i) const {
    Offset width = 0;
    for (std::size_t j = first_near(i); j < past_near(i); ++j) {
      if (lines_[j].width > width && !is_unbreakable(lines_[j])) width = lines_[j].width;
    }
    return width;
  }

  // One long word, such as a URL, sticks out of wrapped text.
  bool is_unbreakable(Line line) const {
    return !content(line).contains_space() && last_of(line).code < 0x80;
  }

  // The slack allows for proportional type, and for wrapping that evens out its lines.
  bool is_full(std::size_t i, Offset width) const {
    const Line line = lines_[i];
    const Offset enough = width - width / 7;
    Offset filled = line.width + 1;
    const bool is_unspaced = last_of(line).code >= 0x80 && is_ideographic(line);
    if (filled <= enough || filled < min_wrap_width) {
      const Offset next = lines_[i + 1].begin;
      const Offset end = text_.skip(next, [](Character c) { return !c.is_space(); });
      filled += is_unspaced ? 1 : width_of(text_.slice(next, end));
    }
    if (filled <= enough) return false;
    if (is_unspaced) return 2 * filled >= min_wrap_width;
    return filled >= min_wrap_width || std::ranges::count(content(line).from(0), ' ') >= 2;
  }

  bool is_ideographic(Line line) const {
    const auto is_wide = [](Character c) {
      const auto width = u_getIntPropertyValue(c.code, UCHAR_EAST_ASIAN_WIDTH);
      return width == U_EA_WIDE || width == U_EA_FULLWIDTH;
    };
    return !content(line).contains_space() && is_wide(last_of(line));
  }

  bool ends_in_stop(Line line) const {
    constexpr Offset max_tail = 40;  // of closing marks and citations
    for (Offset end = line.end; end > line.begin && line.end - end < max_tail;) {
      const Character c = text_.before(end);
      if (c.is_plain()) return false;
      if (is_stop(c) || c.code == '|') return true;
      if (c.code == ']') {
        const auto open = text_.slice(line.begin, end).rfind('[');
        if (open == std::string_view::npos) return false;
        end = line.begin + static_cast<Offset>(open);
      } else if (c.is_space() || is_quote(c) || is_closing_bracket(c) || is_note_mark(c)) {
        end -= U8_LENGTH(c.code);
      } else {
        return false;
      }
    }
    return false;
  }

  // A comma before a capital may follow a greeting.
  bool is_unfinished(Line line, Character next) const {
    const Character last = last_of(line);
    if (last.is_any_of(U",،，、")) return !next.is_upper();
    return last.is_lower() && content(line).contains_space() &&
           rules_->never_final.contains(last_word(line));
  }

  bool has_bullet(Line line) const {
    const Character first = text_.at(line.begin);
    if (first.is_letter()) return text_.after(first).code == ')';
    if (first.is_any_of(U"•◦▪‣●■・")) return true;
    if (first.is_any_of(U"-*+–—·")) return text_.after(first).is_space();
    const Offset number = first.is_any_of(U"([") ? first.end : line.begin;
    const Offset end = text_.skip(number, Class::digit);
    const Character mark = text_.at(end);
    return end > number && width_of(text_.slice(number, end)) <= 2 && mark.is_any_of(U".)]") &&
           mark.end < line.end && text_.after(mark).is_space();
  }

  // Markdown's, or the rule under one, or a row of a table.
  bool is_heading(Line line) const {
    const std::string_view bytes = content(line).from(0);
    if (text_.at(line.begin).is_in_word()) return false;
    return bytes.starts_with("# ") || bytes.starts_with("##") ||
           (bytes.starts_with('|') && bytes.ends_with('|')) ||
           (bytes.size() >= 3 && bytes.find_first_not_of("-=*~") == std::string_view::npos);
  }

  bool has_stop() {
    if (!has_stop_) {
      has_stop_ = std::ranges::any_of(lines_, [&](Line line) { return ends_in_stop(line); });
    }
    return *has_stop_;
  }

  bool has_prose_near(std::size_t i) const {
    for (std::size_t j = first_near(i); j < past_near(i); ++j) {
      if (j > 0 && text_.at(lines_[j].begin).is_lower()) return true;
    }
    return false;
  }

  std::string_view last_word(Line line) const {
    const std::string_view bytes = content(line).from(0);
    return bytes.substr(bytes.rfind(' ') + 1);
  }
  Offset indent_of(Line line) const { return line.width - width_of(content(line).from(0)); }
  Text content(Line line) const { return Text(text_.slice(line.begin, line.end)); }
  Character last_of(Line line) const { return text_.before(line.end); }
  static std::size_t first_near(std::size_t i) { return i - std::min(i, nearby_lines); }
  std::size_t past_near(std::size_t i) const {
    return std::min(lines_.size(), i + nearby_lines + 1);
  }

  Text text_;
  const Rules* rules_;
  std::span<const Line> lines_;
  bool is_list_ = false;   // whether a line so far had a bullet
  bool in_prose_ = false;  // whether the last line was plainly wrapped
  std::optional<bool> has_stop_;
};

}  // namespace

void LineBreaks::find(Text text, const Rules& rules, std::vector<Offset>& breaks) {
  if (text.line_end(0) == text.size()) return;
  lines_.clear();
  const auto end_paragraph = [&] {
    if (lines_.empty()) return;
    Paragraph paragraph(text, rules, lines_);
    for (std::size_t i = 0; i + 1 < lines_.size(); ++i) {
      if (paragraph.breaks_after(i)) breaks.push_back(lines_[i].end);
    }
    breaks.push_back(lines_.back().end);
    lines_.clear();
  };
  for (Offset start = 0; start < text.size();) {
    const Offset line_end = text.line_end(start);
    const auto [begin, end] = text.trim(start, line_end);
    if (begin == end) {
      end_paragraph();
    } else {
      lines_.push_back({begin, end, width_of(text.slice(start, end))});
    }
    start = line_end + 1;
  }
  end_paragraph();
}

}  // namespace tagline::tokenizer

#include "pieces.hpp"

#include <algorithm>
#include <tagline/text/unicode.hpp>

namespace tagline::gazetteer {
namespace {

using text::Category;
using text::CodePoint;

enum class Run : std::uint8_t { none, letters, digits, single };

Run run_of(const CodePoint& c) {
  switch (c.category) {
    case Category::uppercase:
    case Category::lowercase:
      return Run::letters;
    case Category::uncased:
      return text::is_written_unspaced(c.value) ? Run::single : Run::letters;
    case Category::digit:
      return Run::digits;
    case Category::space:
      return Run::none;
    default:
      return Run::single;
  }
}

// Without the differences that word processors make and that readers do not see.
std::string_view plain(const CodePoint& c) {
  if (c.category == Category::invisible) return c.value == U'\u200B' ? " " : "";
  if (c.category == Category::hyphen) return "-";
  if (c.value == U'‘' || c.value == U'’' || c.value == U'ʼ') return "'";
  if (c.value == U'“' || c.value == U'”') return "\"";
  return c.bytes;
}

}  // namespace

std::string_view PieceSplitter::normalise(std::string_view written) {
  if (std::ranges::all_of(written, [](char c) { return c >= ' ' && c <= '~'; })) {
    if (!ignore_case_) return written;
    text::fold_case(written, language_, normal_);
    return normal_;
  }
  buffer_.clear();
  for (const CodePoint& c : text::CodePoints(written)) buffer_ += plain(c);
  text::compose(buffer_, normal_);
  if (ignore_case_) {
    text::fold_case(normal_, language_, buffer_);
    text::compose(buffer_, normal_);  // folding may undo the composition
  }
  return normal_;
}

void PieceSplitter::split(std::string_view written, std::vector<std::uint64_t>& pieces) {
  std::string_view piece;
  Run run = Run::none;
  for (const CodePoint& c : text::CodePoints(normalise(written))) {
    const Run next = run_of(c);
    const bool is_unfinished = c.category == Category::mark || (next == run && next != Run::single);
    if (run != Run::none && is_unfinished) {
      piece = {piece.data(), piece.size() + c.bytes.size()};
      continue;
    }
    if (run != Run::none) pieces.push_back(text::hash(piece));
    piece = c.bytes;
    run = next;
  }
  if (run != Run::none) pieces.push_back(text::hash(piece));
}

}  // namespace tagline::gazetteer

#include "spelling.hpp"

namespace tagline::word_form {
namespace {

using text::Category;
using text::CodePoint;
using text::CodePoints;

constexpr int code_points_at_each_end = 64;
constexpr int max_run_in_shape = 4;

// Empty for what adds nothing to a shape.
std::string_view shape_of(const CodePoint& c) {
  switch (c.category) {
    case Category::uppercase:
      return "X";
    case Category::lowercase:
      return "x";
    case Category::uncased:
      return "a";
    case Category::digit:
      return "9";
    case Category::hyphen:
      return "-";
    case Category::currency:
      return "$";
    case Category::space:
      return "_";
    case Category::punctuation:
      return c.bytes;
    case Category::symbol:
      return c.bytes.size() == 1 ? c.bytes : "s";
    default:
      return {};
  }
}

void write_shape(std::string_view word, int max_run, std::string& out) {
  std::string_view previous;
  int run = 0;
  for (const CodePoint& c : CodePoints(word)) {
    const std::string_view shape = shape_of(c);
    if (shape.empty()) continue;
    run = shape == previous ? run + 1 : 1;
    if (run <= max_run) out += shape;
    previous = shape;
  }
  if (out.empty()) out = "m";  // nothing but marks and invisible characters
}

// "Oslo", "Jean-Paul" and "O'Neil", but not "McAdam" or "iPod".
bool is_title_case(std::string_view word) {
  bool seen_letter = false;
  bool follows_letter = false;
  for (const CodePoint& c : CodePoints(word)) {
    if (c.category == Category::uppercase && follows_letter) return false;
    if (c.category == Category::lowercase && !seen_letter) return false;
    if (c.category == Category::mark || c.category == Category::invisible) continue;
    follows_letter = c.category == Category::uppercase || c.category == Category::lowercase;
    seen_letter = seen_letter || follows_letter;
  }
  return true;
}

}  // namespace

void Spelling::read(std::string_view word) {
  word_ = word;
  constexpr int limit = 2 * code_points_at_each_end;
  if (word.size() > limit && text::first_code_points(word, limit).size() < word.size()) {
    word_ = abridged_.assign(text::first_code_points(word, code_points_at_each_end))
                .append("…")
                .append(text::last_code_points(word, code_points_at_each_end));
  }
  lower_.clear();
  normal_.clear();
  shape_.clear();
  brief_shape_.clear();
  categories_.reset();
  offsets_.clear();
}

std::string_view Spelling::lower() {
  if (lower_.empty()) text::fold_case(word_, language_, lower_);
  return lower_;
}

std::string_view Spelling::normal() {
  if (!categories().has(Category::digit) && !categories().has(Category::invisible)) return lower();
  if (!normal_.empty()) return normal_;
  for (const CodePoint& c : CodePoints(lower())) {
    if (c.category != Category::invisible) normal_ += c.category == Category::digit ? "0" : c.bytes;
  }
  return normal_.empty() ? lower() : normal_;
}

std::string_view Spelling::shape() {
  if (shape_.empty()) write_shape(word_, max_run_in_shape, shape_);
  return shape_;
}

std::string_view Spelling::brief_shape() {
  if (brief_shape_.empty()) write_shape(word_, 1, brief_shape_);
  return brief_shape_;
}

std::string_view Spelling::bare() const {
  const char* begin = nullptr;
  const char* end = nullptr;
  for (const text::CodePoint& c : text::CodePoints(word_)) {
    if (c.category == text::Category::punctuation || c.category == text::Category::hyphen) continue;
    if (begin == nullptr) begin = c.bytes.data();
    end = c.bytes.data() + c.bytes.size();
  }
  return begin != nullptr ? std::string_view(begin, end) : word_;
}

std::string_view Spelling::stem() {
  constexpr std::size_t length = 5;
  const Characters all = characters();
  return all.slice(0, std::min(all.size(), length));
}

std::string_view Spelling::tail() const {
  const std::string_view kept = bare();
  return word_.substr(kept.data() + kept.size() - word_.data());
}

std::string_view Spelling::script() const {
  for (const CodePoint& c : CodePoints(word_)) {
    if (const std::string_view name = text::script_of(c.value); !name.empty()) return name;
  }
  return "Common";
}

std::string_view Spelling::letter_case() {
  const text::Categories found = categories();
  if (found.has(Category::uppercase)) {
    if (!found.has(Category::lowercase)) return "upper";
    return is_title_case(word_) ? "title" : "mixed";
  }
  if (found.has(Category::lowercase)) return "lower";
  if (found.has(Category::uncased)) return "uncased";
  return found.has(Category::digit) ? "number" : "other";
}

text::Categories Spelling::categories() {
  if (!categories_) categories_.emplace(word_);
  return *categories_;
}

Characters Spelling::characters() {
  const std::string_view form = normal();
  if (offsets_.empty()) {
    unit_ == Unit::grapheme ? graphemes_.cut(form, offsets_)
                            : text::cut_code_points(form, offsets_);
  }
  return {form, offsets_};
}

}  // namespace tagline::word_form

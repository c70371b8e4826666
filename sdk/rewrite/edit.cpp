#include <tagline/hash_table.hpp>
#include <tagline/rewrite/edit.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::rewrite {
namespace {

void find_starts(std::string_view text, std::vector<std::uint32_t>& starts) {
  starts.clear();
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xC0) != 0x80) starts.push_back(at);
  }
  starts.push_back(static_cast<std::uint32_t>(text.size()));
}

Edit::End end_of(const Word& word, std::uint32_t begin, std::uint32_t end, std::string_view added) {
  return {text::hash(word.lower(begin, end)), end - begin, added};
}

void capitalise(std::string& word, bool is_turkic, std::string& buffer) {
  const std::string_view first = text::first_code_points(word, 1);
  text::to_upper(first, is_turkic, buffer);
  word.replace(0, first.size(), buffer);
}

}  // namespace

void Word::read(std::string_view written, bool is_turkic) {
  written_ = written;
  is_turkic_ = is_turkic;
  text::to_lower(written, is_turkic, lower_);
  find_starts(written, written_starts_);
  find_starts(lower_, starts_);
  // They differ only if the text is not UTF-8.
  if (starts_.size() == written_starts_.size()) return;
  written_ = lower_;
  written_starts_ = starts_;
}

// Of equally long stems it takes the first, as most languages inflect at the end.
Edit Edit::between(const Word& word, const Word& result) {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t longest = 0;
  for (std::uint32_t i = 0; i + longest < word.size(); ++i) {
    for (std::uint32_t j = 0; j + longest < result.size(); ++j) {
      std::uint32_t n = 0;
      while (i + n < word.size() && j + n < result.size() &&
             word.lower(i + n, i + n + 1) == result.lower(j + n, j + n + 1)) {
        ++n;
      }
      if (n <= longest) continue;
      from = i;
      to = j;
      longest = n;
    }
  }
  return {end_of(word, 0, from, result.lower(0, to)),
          end_of(word, from + longest, word.size(), result.lower(to + longest, result.size()))};
}

Edit Edit::replacing(const Word& word, std::string_view result) {
  return {end_of(word, 0, 0, {}), end_of(word, 0, word.size(), result)};
}

std::uint64_t Edit::key() const {
  std::uint64_t key = 0;
  for (const End& end : {prefix, suffix}) key = mix(mix(key, end.removed), text::hash(end.added));
  return key;
}

void apply(const Edit& edit, Casing casing, const Word& word, std::string& out,
           std::string& buffer) {
  const std::uint32_t begin = edit.prefix.removed_size;
  const std::uint32_t end = word.size() - edit.suffix.removed_size;
  out.assign(edit.prefix.added)
      .append(casing == Casing::as_word ? word.written(begin, end) : word.lower(begin, end))
      .append(edit.suffix.added);
  if (casing == Casing::upper) {
    text::to_upper(out, word.is_turkic(), buffer);
    out = buffer;
  } else if (casing == Casing::title || (casing == Casing::as_word && (begin > 0 || begin == end) &&
                                         word.size() > 0 && word.is_capital(0))) {
    capitalise(out, word.is_turkic(), buffer);
  }
}

}  // namespace tagline::rewrite

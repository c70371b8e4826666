#include "segmenter.hpp"

#include <unicode/utext.h>

#include <algorithm>
#include <tagline/text/icu_status.hpp>

namespace tagline::tokenizer {
namespace {

// No word rule reaches across such a character.
bool is_barrier(Character c) { return c.type == Class::space || c.type == Class::other; }

}  // namespace

Offset Segmenter::word_end(Text text, Offset begin) {
  if (boundaries_.empty() || begin >= boundaries_.back()) {
    const Offset end = text.skip(begin, [](Character c) { return c.is_plain(); });
    const Character next = text.at(end);
    if (is_barrier(next)) return end;
    const Character beyond = text.after(next);
    if (next.type == Class::joiner && (is_barrier(beyond) || beyond.type == Class::joiner))
      return end;
    ask_icu(text, begin);
  }
  return *std::ranges::upper_bound(boundaries_, begin);
}

void Segmenter::ask_icu(Text text, Offset begin) {
  UErrorCode status = U_ZERO_ERROR;
  if (!iterator_) iterator_.reset(icu::BreakIterator::createWordInstance(locale_, status));
  text::require_success(status);

  const auto run = text.slice(begin, text.skip(begin, [](Character c) { return !is_barrier(c); }));
  UText source = UTEXT_INITIALIZER;
  const icu::LocalUTextPointer opened(
      utext_openUTF8(&source, run.data(), static_cast<std::int64_t>(run.size()), &status));
  iterator_->setText(&source, status);
  text::require_success(status);

  boundaries_.clear();
  for (auto end = iterator_->next(); end != icu::BreakIterator::DONE; end = iterator_->next()) {
    boundaries_.push_back(begin + static_cast<Offset>(end));
  }
}

}  // namespace tagline::tokenizer

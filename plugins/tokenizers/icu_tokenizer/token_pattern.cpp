#include "token_pattern.hpp"

#include <unicode/utext.h>

#include <tagline/text/icu_status.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::tokenizer {
namespace {

// A match is sought within this many bytes of a line at a time. That bounds the work that ICU does
// not count, such as a possessive repeat's, and the longest token.
constexpr Offset window_bytes = 4096;
// ICU counts work in ticks of about 10,000 steps, so every machine stops at the same place. Each
// search has this many, and all of a text's have this many and one for every few bytes.
constexpr int max_ticks = 2000;
constexpr Offset bytes_per_tick = 10;

UBool spend_tick(const void* budget, std::int32_t /*ticks*/) {
  return static_cast<UBool>(--**static_cast<std::int64_t* const*>(budget) > 0);
}

// Nothing if there is no match that starts before `end`.
std::optional<Range> search(icu::RegexMatcher& matcher, Text line, Offset begin, Offset end) {
  UErrorCode status = U_ZERO_ERROR;
  matcher.region(begin, end, status);
  const bool is_found = matcher.find(status) != 0;
  if (status == U_REGEX_TIME_OUT || status == U_REGEX_STOPPED_BY_CALLER ||
      status == U_REGEX_STACK_OVERFLOW) {
    throw Error("'token_pattern' takes too long on '" +
                std::string(text::first_code_points(line.from(begin), 40)) +
                "'; avoid a repeat within a repeat, as in (a+)+");
  }
  text::require_success(status);
  if (!is_found) return std::nullopt;
  return Range{static_cast<Offset>(matcher.start(status)),
               static_cast<Offset>(matcher.end(status))};
}

Offset character_start(Text line, Offset at) {
  if (at >= line.size()) return line.size();
  while (U8_IS_TRAIL(line.from(at)[0])) --at;
  return at;
}

template <class Add>
void find_in_line(icu::RegexMatcher& matcher, Text line, Add add) {
  UErrorCode status = U_ZERO_ERROR;
  UText source = UTEXT_INITIALIZER;
  const icu::LocalUTextPointer opened(
      utext_openUTF8(&source, line.from(0).data(), line.size(), &status));
  text::require_success(status);
  matcher.reset(&source);
  for (Offset at = 0; at < line.size();) {
    const Offset end = character_start(line, at + window_bytes);
    const Offset middle = end == line.size() ? end : character_start(line, at + window_bytes / 2);
    const auto match = search(matcher, line, at, end);
    if (!match || match->begin >= middle) {
      at = middle;  // the window's end may have shortened or hidden a match beyond
    } else {
      add(*match);
      at = match->end > match->begin ? match->end : line.at(match->end).end;
    }
  }
}

}  // namespace

TokenPattern::TokenPattern(const std::string& source, const tagline_value* place) {
  if (source.empty()) {
    throw Error("'token_pattern' is empty; write what a token is, as '\\w+|\\S'", place);
  }
  UParseError where{};
  UErrorCode status = U_ZERO_ERROR;
  compiled_.reset(icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(source), where, status));
  if (U_FAILURE(status)) {
    throw Error("'token_pattern' has a fault at character " + std::to_string(where.offset) + " (" +
                    u_errorName(status) + "); write it in ICU's syntax, and in single quotes",
                place);
  }
}

void TokenPattern::find(Text text, Matcher& matcher, const std::function<void(Range)>& add) const {
  UErrorCode status = U_ZERO_ERROR;
  if (!matcher) {
    matcher.reset(compiled_->matcher(status));
    text::require_success(status);
    // So that ^, \b and looking behind see the line, and not the window.
    matcher->useAnchoringBounds(0).useTransparentBounds(1).setTimeLimit(max_ticks, status);
  }
  std::int64_t ticks = max_ticks + text.size() / bytes_per_tick;
  std::int64_t* const budget = &ticks;
  matcher->setMatchCallback(spend_tick, static_cast<const void*>(&budget), status);
  for (Offset start = 0; start < text.size();) {
    const Offset end = text.line_end(start);
    find_in_line(*matcher, Text(text.slice(start, end)), [&](Range match) {
      const auto [first, past] = text.trim(start + match.begin, start + match.end);
      if (first < past) add({first, past});
    });
    start = end + 1;
  }
}

}  // namespace tagline::tokenizer

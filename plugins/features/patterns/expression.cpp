#include "expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <tagline/text/unicode.hpp>

namespace tagline::patterns {
namespace {

// U_REGEX_MISMATCHED_PAREN becomes "mismatched paren".
std::string in_words(UErrorCode status) {
  std::string_view name = u_errorName(status);
  name.remove_prefix(name.starts_with("U_REGEX_") ? 8 : 2);
  std::string words;
  for (const char c : name) words += c == '_' ? ' ' : static_cast<char>(std::tolower(c));
  return words;
}

}  // namespace

Expression::Expression(std::string called, std::string_view source, bool ignore_case,
                       const tagline_value* place)
    : name(std::move(called)) {
  std::string composed;  // as words are
  text::compose(source, composed);
  UParseError where{};
  UErrorCode status = U_ZERO_ERROR;
  compiled.reset(icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(composed),
                                            ignore_case ? UREGEX_CASE_INSENSITIVE : 0, where,
                                            status));
  if (U_SUCCESS(status)) return;
  throw Error(fmt::format("pattern '{}' has a fault at character {}: {}; write it in ICU's syntax, "
                          "and in single quotes",
                          name, where.offset, in_words(status)),
              place);
}

RunMatcher::RunMatcher(const Expression& expression, Limits limits)
    : name_(expression.name), limits_(limits) {
  UErrorCode status = U_ZERO_ERROR;
  matcher_.reset(expression.compiled->matcher(status));
  if (U_FAILURE(status)) throw std::bad_alloc();
  matcher_->setTimeLimit(limits.time, status);
}

void RunMatcher::begin_batch(Layer words) { verdicts_.assign(words.dictionary().size(), {}); }

std::uint32_t RunMatcher::longest(Layer words, Indices units) {
  Verdict& alone = verdicts_[words.label(units.first())];
  if (alone.is_known && !alone.may_grow) return alone.matches ? 1 : 0;
  run_.remove().append(icu::UnicodeString::fromUTF8(words.text(units.first())));
  if (!alone.is_known) alone = judge();

  Verdict verdict = alone;
  std::uint32_t length = alone.matches ? 1 : 0;
  for (std::uint32_t n = 1; verdict.may_grow && n < std::min(units.size(), limits_.tokens); ++n) {
    run_.append(u' ').append(icu::UnicodeString::fromUTF8(words.text(units.first() + n)));
    verdict = judge();
    if (verdict.matches) length = n + 1;
  }
  return length;
}

RunMatcher::Verdict RunMatcher::judge() {
  // On a blob of data even a plain pattern would run out of time.
  constexpr std::int32_t max_run_length = 1000;
  if (run_.length() > max_run_length) return {true, false, false};
  UErrorCode status = U_ZERO_ERROR;
  const bool matches = matcher_->reset(run_).matches(status) != 0;
  if (U_SUCCESS(status)) return {true, matches, matches || matcher_->hitEnd() != 0};
  std::string start;
  run_.toUTF8String(start);
  throw Error(fmt::format("pattern '{}' {} on '{}'; avoid a repeat within a repeat, as in (a+)+{}",
                          name_,
                          status == U_REGEX_TIME_OUT ? "ran out of time" : "ran out of memory",
                          text::first_code_points(start, 60),
                          status == U_REGEX_TIME_OUT ? ", or raise 'time_limit'" : ""));
}

}  // namespace tagline::patterns

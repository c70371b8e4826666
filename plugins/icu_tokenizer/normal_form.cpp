#include "normal_form.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <array>
#include <string>

#include "characters.hpp"
#include "icu_status.hpp"

namespace tagline::tokenizer {
namespace {

struct Spelling {
  std::string_view written;
  std::string_view normal;
};

constexpr auto spellings = std::to_array<Spelling>({
    {"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LCB-", "{"},
    {"-RCB-", "}"}, {"-lrb-", "("}, {"-rrb-", ")"}, {"-lsb-", "["}, {"-rsb-", "]"},
    {"-lcb-", "{"}, {"-rcb-", "}"}, {"\\/", "/"},   {"\\*", "*"},   {"``", "\""},
    {"''", "\""},   {"“", "\""},    {"”", "\""},    {"„", "\""},    {"‟", "\""},
    {"`", "'"},     {"‘", "'"},     {"’", "'"},     {"‚", "'"},     {"‛", "'"},
});

bool may_start_spelling(char byte) {
  return byte == '-' || byte == '\\' || byte == '`' || byte == '\'' || byte == '\xE2';
}

std::string respelt(std::string_view word) {
  std::string result;
  while (!word.empty()) {
    const auto found = std::ranges::find_if(
        spellings, [&](const Spelling& spelling) { return word.starts_with(spelling.written); });
    const Spelling next =
        found != spellings.end() ? *found : Spelling{word.substr(0, 1), word.substr(0, 1)};
    result += next.normal;
    word.remove_prefix(next.written.size());
  }
  return result;
}

// Sorting a run of combining marks takes quadratic time, so a run far longer than any language
// writes is composed in pieces.
std::string composed(std::string_view word) {
  constexpr int longest_run = 64;
  UErrorCode status = U_ZERO_ERROR;
  const auto* nfc = icu::Normalizer2::getNFCInstance(status);
  check(status);
  std::string result;
  icu::StringByteSink sink(&result);
  const Text text(word);
  for (Offset begin = 0, end = 0; begin < text.size(); begin = end) {
    int run = 0;
    end = text.skip(begin, [&](Character c) {
      run = nfc->hasBoundaryBefore(c.code) ? 0 : run + 1;
      return run <= longest_run;
    });
    nfc->normalizeUTF8(0, text.slice(begin, end), sink, nullptr, status);
  }
  check(status);
  return result;
}

bool is_composed(std::string_view word) {
  if (std::ranges::all_of(word, [](unsigned char byte) { return byte < 0x80; })) return true;
  constexpr std::size_t longest_checked = 128;  // the check may sort marks too
  UErrorCode status = U_ZERO_ERROR;
  const auto* nfc = icu::Normalizer2::getNFCInstance(status);
  check(status);
  return word.size() <= longest_checked && nfc->isNormalizedUTF8(word, status);
}

}  // namespace

void add_normal_form(std::string_view word, Labels& out) {
  std::string changed;
  if (!is_composed(word)) word = changed = composed(word);
  if (std::ranges::any_of(word, may_start_spelling)) word = changed = respelt(word);
  out.add(word);
}

}  // namespace tagline::tokenizer

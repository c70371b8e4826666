#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>
#include <unicode/uvernum.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <tagline/text/icu_status.hpp>
#include <tagline/text/unicode.hpp>
#include <utility>

namespace tagline::text {
namespace {

// Features keep to Unicode 15.0, so that a model sees the same under a later ICU.
bool is_later_addition(UChar32 c) {
  constexpr bool has_additions = U_ICU_VERSION_MAJOR_NUM > 73;
  if (!has_additions) return false;
  std::array<std::uint8_t, U_MAX_VERSION_LENGTH> age{};
  u_charAge(c, age.data());
  return std::pair<int, int>(age[0], age[1]) > std::pair(15, 0);
}

Category category_of(UChar32 c) {
  if (is_later_addition(c)) return Category::symbol;
  if (c == U'\u0295') return Category::lowercase;  // uncased from Unicode 17
  const auto mask = U_GET_GC_MASK(c);
  if (mask & U_GC_LL_MASK) return Category::lowercase;
  if (mask & (U_GC_LU_MASK | U_GC_LT_MASK)) return Category::uppercase;
  if (mask & U_GC_L_MASK) return Category::uncased;
  if (mask & U_GC_M_MASK) return Category::mark;
  if (mask & U_GC_ND_MASK) return Category::digit;
  if (mask & U_GC_PD_MASK) return Category::hyphen;
  if (mask & U_GC_P_MASK) return Category::punctuation;
  if (mask & U_GC_SC_MASK) return Category::currency;
  if (u_isUWhiteSpace(c)) return Category::space;
  if (mask & (U_GC_CF_MASK | U_GC_CC_MASK)) return Category::invisible;
  return Category::symbol;
}

const std::array<Category, 0x80> ascii_categories = []() noexcept {
  std::array<Category, 0x80> table{};
  for (UChar32 c = 0; c < 0x80; ++c) table[c] = category_of(c);
  return table;
}();

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return U8_IS_SINGLE(byte); });
}

bool is_turkic(std::string_view language) {
  const std::string_view code = language.substr(0, language.find_first_of("-_"));
  return code == "tr" || code == "az";
}

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

template <class Map>
void map_code_points(std::string_view text, std::string& out, const Map& map) {
  out.clear();
  for (const CodePoint& c : CodePoints(text)) {
    std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
    std::size_t size = 0;
    const auto mapped = static_cast<UChar32>(map(static_cast<UChar32>(c.value)));
    U8_APPEND_UNSAFE(bytes, size, mapped);
    out.append(bytes.begin(), bytes.begin() + size);
  }
}

}  // namespace

void CodePoints::Iterator::operator++() {
  if (rest_.empty()) {
    current_ = {};
    return;
  }
  std::size_t size = 0;
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(rest_, size, rest_.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions)
  current_ = {static_cast<char32_t>(c), c < 0x80 ? ascii_categories[c] : category_of(c),
              rest_.substr(0, size)};
  rest_.remove_prefix(size);
}

std::string_view first_code_points(std::string_view text, int count) {
  std::ptrdiff_t end = 0;
  U8_FWD_N(text, end, std::ssize(text), count);  // NOLINT(bugprone-inc-dec-in-conditions)
  return text.substr(0, end);
}

std::string_view last_code_points(std::string_view text, int count) {
  auto begin = static_cast<std::int32_t>(text.size());
  U8_BACK_N(reinterpret_cast<const std::uint8_t*>(text.data()), 0, begin, count);
  return text.substr(begin);
}

std::string_view visible_part(std::string_view text) {
  const auto is_plain = [](char byte) { return byte > ' ' && byte < '\x7F'; };
  if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
  const char* begin = nullptr;
  const char* end = nullptr;
  for (const CodePoint& c : CodePoints(text)) {
    const bool is_joiner = c.value == U'\u200C' || c.value == U'\u200D';
    const bool spells = is_joiner && end == c.bytes.data() && !is_plain(end[-1]);
    const bool is_unseen = c.category == Category::space || c.category == Category::invisible;
    if (is_unseen && !spells) continue;
    if (begin == nullptr) begin = c.bytes.data();
    end = c.bytes.data() + c.bytes.size();
  }
  return {begin, end};
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string_view script_of(char32_t code_point) {
  if (is_later_addition(static_cast<UChar32>(code_point))) return "";
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(code_point, &status);
  return script > USCRIPT_INHERITED && script != USCRIPT_UNKNOWN ? uscript_getName(script) : "";
}

bool is_written_unspaced(char32_t code_point) {
  if (code_point < 0x80) return false;
  const auto kind = u_getIntPropertyValue(code_point, UCHAR_LINE_BREAK);
  return kind == U_LB_IDEOGRAPHIC || kind == U_LB_CONDITIONAL_JAPANESE_STARTER ||
         kind == U_LB_NONSTARTER || kind == U_LB_COMPLEX_CONTEXT;
}

void fold_case(std::string_view text, std::string_view language, std::string& out) {
  const bool turkic = is_turkic(language);
  if (!turkic && is_ascii(text)) {
    out.assign(text);
    for (char& c : out) c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
    return;
  }
  out.clear();
  icu::StringByteSink sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8Fold(turkic ? U_FOLD_CASE_EXCLUDE_SPECIAL_I : U_FOLD_CASE_DEFAULT, piece(text),
                         sink, nullptr, status);
  require_success(status);
}

void to_lower(std::string_view text, bool is_turkic, std::string& out) {
  map_code_points(text, out,
                  [&](UChar32 c) { return is_turkic && c == 'I' ? U'ı' : u_tolower(c); });
}

void to_upper(std::string_view text, bool is_turkic, std::string& out) {
  map_code_points(text, out,
                  [&](UChar32 c) { return is_turkic && c == 'i' ? U'İ' : u_toupper(c); });
}

void compose(std::string_view text, std::string& out) {
  if (is_ascii(text)) {
    out.assign(text);
    return;
  }
  out.clear();
  icu::StringByteSink sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
  require_success(status);
  // Sorting a run of combining marks takes quadratic time, so a run far longer than any language
  // writes is composed in pieces.
  constexpr std::size_t max_run = 64;
  const char* begin = text.begin();
  if (text.size() > max_run) {
    std::size_t run = 0;
    for (const CodePoint& c : CodePoints(text)) {
      run = nfc->hasBoundaryBefore(static_cast<UChar32>(c.value)) != 0 ? 0 : run + 1;
      if (run <= max_run) continue;
      nfc->normalizeUTF8(0, piece({begin, c.bytes.begin()}), sink, nullptr, status);
      begin = c.bytes.begin();
      run = 1;
    }
  }
  nfc->normalizeUTF8(0, piece({begin, text.end()}), sink, nullptr, status);
  require_success(status);
}

std::uint64_t hash(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace tagline::text

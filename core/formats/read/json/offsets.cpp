#include "core/formats/read/json/offsets.hpp"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/formats/read/json/syntax.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using Spelling = Counting::Spelling;
using Bounds = Counting::Bounds;

constexpr std::uint32_t within_character = UINT32_MAX;
constexpr unsigned char first_astral_lead = 0xF0;
// The ways of counting before this one are tried first, and the others only on a span's own text.
constexpr std::size_t first_rare_counting = 6;
// Annotators slip, so a few records may speak against a file's true way of counting.
constexpr std::uint64_t decisive_ratio = 4;

std::string describe(Counting counting) {
  constexpr std::array units{"code points", "UTF-16 units", "UTF-8 bytes"};
  constexpr std::array spellings{"", " with CRLF as one", " with LF as two", " in NFC"};
  constexpr std::array bounds{"", " with the end included", " from 1"};
  return fmt::format("{}{}{}", units[static_cast<std::size_t>(counting.unit)],
                     spellings[static_cast<std::size_t>(counting.spelling)],
                     bounds[static_cast<std::size_t>(counting.bounds)]);
}

// Tools trim a span's text, and respell the spaces and line ends in it.
bool same_but_for_spaces(std::string_view a, std::string_view b) {
  const auto skip_spaces = [](std::string_view& text) {
    while (!text.empty()) {
      const bool is_pair =
          text.starts_with("\\n") || text.starts_with("\\r") || text.starts_with("\u00A0");
      if (!is_pair && !is_space(text.front())) return;
      text.remove_prefix(is_pair ? 2 : 1);
    }
  };
  if (a == b) return true;
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    skip_spaces(a);
    skip_spaces(b);
    if (a.empty() || b.empty() || a.front() != b.front()) return a.empty() && b.empty();
  }
}

UChar32 code_point_at(std::string_view text, std::size_t byte) {
  const auto* start = reinterpret_cast<const std::uint8_t*>(text.data() + byte);
  UChar32 point = 0;
  U8_GET_UNSAFE(start, 0, point);
  return point;
}

// Whether NFC joins this code point to `last`, which becomes the character so far.
bool composes(UChar32& last, UChar32 point) {
  UErrorCode status = U_ZERO_ERROR;
  const UChar32 both = unorm2_composePair(unorm2_getNFCInstance(&status), last, point);
  last = both < 0 ? point : both;
  return both >= 0;
}

// In Chinese, Japanese, Thai and the like, and before a Korean particle, a word may end anywhere.
bool is_in_spaced_word(std::string_view text, std::size_t byte) {
  while (!starts_code_point(text[byte])) --byte;
  const UChar32 point = code_point_at(text, byte);
  if (point < 0x80) return u_isalnum(point) != 0;
  if ((U_GET_GC_MASK(point) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) == 0) return false;
  const auto kind = u_getIntPropertyValue(point, UCHAR_LINE_BREAK);
  return u_hasBinaryProperty(point, UCHAR_VARIATION_SELECTOR) == 0 && kind != U_LB_IDEOGRAPHIC &&
         kind != U_LB_COMPLEX_CONTEXT && kind != U_LB_CONDITIONAL_JAPANESE_STARTER &&
         kind != U_LB_H2 && kind != U_LB_H3;
}

bool covers_whole_words(std::string_view text, Range bytes) {
  const auto splits_word = [&](std::size_t byte) {
    return byte > 0 && byte < text.size() && is_in_spaced_word(text, byte - 1) &&
           is_in_spaced_word(text, byte);
  };
  return bytes.begin < bytes.end && !is_space(text[bytes.begin]) &&
         !is_space(text[bytes.end - 1]) && !splits_word(bytes.begin) && !splits_word(bytes.end);
}

unsigned char greatest_byte(std::string_view text) {
  unsigned char greatest = 0;
  for (const char byte : text) greatest = std::max(greatest, static_cast<unsigned char>(byte));
  return greatest;
}

}  // namespace

GivenRange given_range(const nlohmann::json* start, const nlohmann::json* end,
                       const nlohmann::json* text, const nlohmann::json& whole) {
  const auto number_in = [&](const nlohmann::json* value) {
    if (is_whole_number(value)) return value->get<double>();
    if (value != nullptr && value->is_string() && is_number(value->get_ref<const std::string&>())) {
      return std::strtod(value->get_ref<const std::string&>().c_str(), nullptr);
    }
    throw BadRecord(
        fmt::format("expected a start and an end, as whole numbers, in {}", shown(whole)));
  };
  GivenRange range{number_in(start), number_in(end)};
  if (text != nullptr && text->is_string()) range.text = text->get_ref<const std::string&>();
  return range;
}

OffsetReader::OffsetReader(std::string_view text, std::optional<OffsetUnit> declared, Misfits& seen,
                           std::function<const Misfits&()> of_file)
    : text_(text),
      declared_(declared),
      usual_{declared.value_or(OffsetUnit::code_points)},
      seen_(seen),
      of_file_(std::move(of_file)),
      greatest_byte_(greatest_byte(text)),
      has_crlf_(text.find("\r\n") != std::string_view::npos) {}

bool OffsetReader::is_ascii() const { return greatest_byte_ < 0x80; }

// Ways that cannot differ on this text become one.
Counting OffsetReader::simplified(Counting counting) const {
  if (is_ascii()) counting.unit = OffsetUnit::bytes;
  if (counting.unit == OffsetUnit::utf16 && greatest_byte_ < first_astral_lead) {
    counting.unit = OffsetUnit::code_points;
  }
  if (counting.spelling == Spelling::crlf_as_one && !has_crlf_) {
    counting.spelling = Spelling::as_written;
  }
  return counting;
}

const std::vector<std::uint32_t>& OffsetReader::bytes_by_offset(Counting counting) {
  auto& table = tables_[counting.index() % tables_.size()];
  if (!table.empty()) return table;
  table.reserve(text_.size() + 1);
  UChar32 last = 0;
  for (std::uint32_t at = 0; at < text_.size(); ++at) {
    const char byte = text_[at];
    if (!starts_code_point(byte)) {
      if (counting.unit == OffsetUnit::bytes) table.push_back(within_character);
      continue;
    }
    if (counting.spelling == Spelling::accents_composed && composes(last, code_point_at(text_, at)))
      continue;
    if (byte == '\n') {
      const bool ends_crlf = at > 0 && text_[at - 1] == '\r';
      if (ends_crlf && counting.spelling == Spelling::crlf_as_one) continue;
      if (!ends_crlf && counting.spelling == Spelling::lf_as_two) table.push_back(at);
    }
    table.push_back(at);
    if (static_cast<unsigned char>(byte) >= first_astral_lead &&
        counting.unit == OffsetUnit::utf16) {
      table.push_back(within_character);
    }
  }
  table.push_back(static_cast<std::uint32_t>(text_.size()));
  return table;
}

std::optional<Range> OffsetReader::bytes_of(const GivenRange& given, Counting counting) {
  const double start = given.start - (counting.bounds == Bounds::from_one ? 1 : 0);
  const double end = given.end + (counting.bounds == Bounds::end_included ? 1 : 0);
  if (start < 0 || start > end || end > 2.0 * static_cast<double>(text_.size())) return {};
  Range range{static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)};
  counting = simplified(counting);
  if (counting.unit == OffsetUnit::bytes && counting.spelling == Spelling::as_written) {
    const auto is_edge = [&](std::size_t at) {
      return at == text_.size() || (at < text_.size() && starts_code_point(text_[at]));
    };
    return is_edge(range.begin) && is_edge(range.end) ? std::optional(range) : std::nullopt;
  }
  const auto& table = bytes_by_offset(counting);
  if (range.end >= table.size()) return {};
  range = {table[range.begin], table[range.end]};
  if (range.begin == within_character || range.end == within_character) return {};
  return range;
}

std::optional<OffsetReader::Placing> OffsetReader::place(std::span<const GivenRange> given,
                                                         Counting counting) {
  if (declared_.value_or(counting.unit) != counting.unit) return {};
  Placing placing{counting};
  placing.ranges.reserve(given.size());
  for (const GivenRange& range : given) {
    const auto bytes = bytes_of(range, counting);
    if (!bytes) return {};
    if (!range.text.empty() && !same_but_for_spaces(slice(text_, *bytes), range.text)) return {};
    placing.ranges.push_back(*bytes);
  }
  return placing;
}

std::vector<Range> OffsetReader::place_tokens(std::span<const GivenRange> tokens) {
  for (std::size_t index = 0; index < Counting::count; ++index) {
    auto placing = place(tokens, Counting::at(index));
    if (!placing) continue;
    of_tokens_ = placing->counting;
    return std::move(placing->ranges);
  }
  std::vector<GivenRange> bare(tokens.begin(), tokens.end());
  for (GivenRange& token : bare) token.text = {};
  auto placing = place(bare, usual_);
  if (!placing) refuse_misfit(bare);
  return std::move(placing->ranges);
}

std::vector<Range> OffsetReader::place_spans(std::span<const GivenRange> spans, bool is_native) {
  if (spans.empty()) return {};
  if (of_tokens_ || declared_ || is_native || (is_ascii() && !has_crlf_)) {
    if (auto placing = place(spans, of_tokens_.value_or(usual_))) return std::move(placing->ranges);
  }
  const bool have_text = std::ranges::any_of(spans, [](auto& span) { return !span.text.empty(); });
  Placings placings = all_that_fit(spans, have_text);
  if (placings.empty()) refuse_misfit(spans);
  if (!have_text) return choose_without_text(spans, std::move(placings)).ranges;
  return choose(std::move(placings)).ranges;
}

// Of ways that cannot differ on this text, it gives the first.
OffsetReader::Placings OffsetReader::all_that_fit(std::span<const GivenRange> spans,
                                                  bool have_text) {
  Placings placings;
  std::array<std::optional<bool>, Counting::count> is_clean{};
  std::size_t tried = 0;
  for (; tried < Counting::count; ++tried) {
    if (tried == first_rare_counting && (!placings.empty() || !have_text)) break;
    const Counting counting = Counting::at(tried);
    auto& known = is_clean[simplified(counting).index()];
    if (known || declared_.value_or(counting.unit) != counting.unit) continue;
    auto placing = place(spans, counting);
    for (std::size_t span = 0; placing && span < spans.size(); ++span) {
      placing->is_clean &=
          !spans[span].text.empty() || covers_whole_words(text_, placing->ranges[span]);
    }
    known = placing && placing->is_clean;
    if (placing) placings.push_back(std::move(*placing));
  }
  if (std::ranges::none_of(placings, &Placing::is_clean)) return placings;
  for (std::size_t index = 0; index < tried; ++index) {
    if (is_clean[simplified(Counting::at(index)).index()] != true) ++seen_[index];
  }
  return placings;
}

OffsetReader::Placing OffsetReader::choose(Placings placings) const {
  if (std::ranges::any_of(placings, &Placing::is_clean)) {
    std::erase_if(placings, [](const Placing& placing) { return !placing.is_clean; });
  }
  if (all_agree(placings)) return std::move(placings.front());
  const Placing* favoured = favoured_by_file(placings);
  if (favoured == nullptr) refuse_to_guess(placings);
  return *favoured;
}

// The edges of words are weaker evidence than a span's text, so code points keep some benefit of
// the doubt. Few tools count bytes, and in most scripts those often fit by chance.
OffsetReader::Placing OffsetReader::choose_without_text(std::span<const GivenRange> spans,
                                                        Placings placings) {
  const bool usual_is_in_range = placings.front().counting.index() == usual_.index();
  const bool usual_is_clean = usual_is_in_range && placings.front().is_clean;
  std::erase_if(placings, [&](const Placing& placing) {
    return placing.counting.unit == OffsetUnit::bytes && !declared_ &&
           (usual_is_clean || !placing.is_clean);
  });
  if (usual_is_clean) return choose(std::move(placings));
  if (std::ranges::none_of(placings, &Placing::is_clean)) {
    if (!usual_is_in_range) refuse_misfit(spans);
    const Placing* favoured = all_agree(placings) ? nullptr : favoured_by_file(placings);
    return favoured != nullptr ? *favoured : placings.front();
  }
  Placing other = choose(placings);
  if (usual_is_in_range && !difference(placings.front(), other)) return other;
  if (misfits(usual_) > decisive_ratio * misfits(other.counting)) return other;
  const bool file_is_usual = misfits(other.counting) > decisive_ratio * misfits(usual_);
  if (!usual_is_in_range) refuse_misfit(spans);
  if (file_is_usual && other.counting.unit == OffsetUnit::bytes) return placings.front();
  refuse_to_guess({placings.front(), other});
}

std::uint64_t OffsetReader::misfits(Counting counting) const {
  // A placing stands for all the ways that are the same on this text.
  std::uint64_t fewest = UINT64_MAX;
  const std::size_t past =
      counting.index() < first_rare_counting ? first_rare_counting : Counting::count;
  for (std::size_t index = 0; index < past; ++index) {
    if (simplified(Counting::at(index)).index() != simplified(counting).index()) continue;
    fewest = std::min(fewest, of_file_()[index]);
  }
  return fewest;
}

const OffsetReader::Placing* OffsetReader::favoured_by_file(const Placings& placings) const {
  const Placing& best = *std::ranges::min_element(
      placings, {}, [&](const Placing& placing) { return misfits(placing.counting); });
  const auto is_rival = [&](const Placing& other) {
    return difference(best, other) &&
           misfits(other.counting) <= decisive_ratio * misfits(best.counting);
  };
  return std::ranges::any_of(placings, is_rival) ? nullptr : &best;
}

std::optional<std::size_t> OffsetReader::difference(const Placing& a, const Placing& b) const {
  for (std::size_t span = 0; span < a.ranges.size(); ++span) {
    const std::string_view one = trimmed(slice(text_, a.ranges[span]));
    const std::string_view other = trimmed(slice(text_, b.ranges[span]));
    if (one.begin() != other.begin() || one.end() != other.end()) return span;
  }
  return std::nullopt;
}

bool OffsetReader::all_agree(const Placings& placings) const {
  return std::ranges::none_of(placings, [&](const Placing& placing) {
    return difference(placings.front(), placing).has_value();
  });
}

void OffsetReader::refuse_misfit(std::span<const GivenRange> given) {
  for (const GivenRange& range : given) {
    const auto bytes = bytes_of(range, usual_);
    if (!bytes) {
      throw BadRecord(fmt::format("the offsets {} to {} are out of range in a text of {} {}",
                                  range.start, range.end, bytes_by_offset(usual_).size() - 1,
                                  declared_ ? describe(usual_) : "characters"));
    }
    if (range.text.empty() || same_but_for_spaces(slice(text_, *bytes), range.text)) continue;
    throw BadRecord(fmt::format(
        "the span from {} to {} says that it is '{}', but the text there is '{}', and no usual way "
        "of counting fits all the record's spans",
        range.start, range.end, excerpt(range.text), excerpt(slice(text_, *bytes))));
  }
  throw BadRecord("no usual way of counting fits all the record's spans");
}

void OffsetReader::refuse_to_guess(const Placings& placings) const {
  const Placing& one = placings.front();
  const Placing& other = *std::ranges::find_if(
      placings, [&](const Placing& placing) { return difference(one, placing).has_value(); });
  const auto reading = [&, span = difference(one, other).value_or(0)](const Placing& placing) {
    const Range bytes = placing.ranges[span];
    return fmt::format("'{}' at character {} if offsets count {}", excerpt(slice(text_, bytes)),
                       CodePointCounter(text_).before(bytes.begin), describe(placing.counting));
  };
  throw BadRecord(fmt::format(
      "a span is {}, but {}, and the file does not show which is meant; say it with --offsets "
      "('offsets:' in a data entry), as code_points, utf16 or bytes",
      reading(one), reading(other)));
}

}  // namespace tagline::core

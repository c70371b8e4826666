#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <tagline/text/graphemes.hpp>
#include <tagline/text/icu_status.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::text {
namespace {

// If not, every code point is a cluster, as in most Latin, Cyrillic, Arabic and Chinese words.
bool may_cluster(std::string_view text) {
  for (const CodePoint& c : CodePoints(text)) {
    if (c.value >= ' ' && c.value < 0x80) continue;
    if (u_getIntPropertyValue(c.value, UCHAR_GRAPHEME_CLUSTER_BREAK) != U_GCB_OTHER) return true;
  }
  return false;
}

}  // namespace

void cut_code_points(std::string_view text, std::vector<std::uint32_t>& offsets) {
  offsets.assign(1, 0);
  for (const CodePoint& c : CodePoints(text)) {
    offsets.push_back(offsets.back() + static_cast<std::uint32_t>(c.bytes.size()));
  }
}

struct GraphemeCutter::Rules {
  Rules() {
    UErrorCode status = U_ZERO_ERROR;
    breaks.adoptInstead(ubrk_open(UBRK_CHARACTER, "", nullptr, 0, &status));
    text.adoptInstead(utext_openUTF8(nullptr, "", 0, &status));
    require_success(status);
  }

  icu::LocalUBreakIteratorPointer breaks;
  icu::LocalUTextPointer text;
};

GraphemeCutter::GraphemeCutter() = default;
GraphemeCutter::~GraphemeCutter() = default;

void GraphemeCutter::cut(std::string_view text, std::vector<std::uint32_t>& offsets) {
  if (!may_cluster(text)) return cut_code_points(text, offsets);
  if (!rules_) rules_ = std::make_unique<Rules>();
  UBreakIterator* breaks = rules_->breaks.getAlias();
  UErrorCode status = U_ZERO_ERROR;
  utext_openUTF8(rules_->text.getAlias(), text.data(), std::ssize(text), &status);
  ubrk_setUText(breaks, rules_->text.getAlias(), &status);
  require_success(status);
  offsets.clear();
  for (auto at = ubrk_first(breaks); at != UBRK_DONE; at = ubrk_next(breaks)) offsets.push_back(at);
}

}  // namespace tagline::text

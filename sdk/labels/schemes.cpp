#include <algorithm>
#include <array>
#include <tagline/labels/tags.hpp>

namespace tagline::labels {
namespace {

constexpr std::array<std::string_view, 5> names{"io", "iob1", "iob2", "iobes", "bilou"};

// These have no branches.
constexpr unsigned bit(Position position) { return 1U << static_cast<unsigned>(position); }
bool is_open(Tag tag) {
  return (bit(tag.position) & (bit(Position::begin) | bit(Position::inside))) != 0;
}
bool is_continuation(Tag tag) {
  return (bit(tag.position) & (bit(Position::inside) | bit(Position::last))) != 0;
}
bool continues(Tag previous, Tag next) {
  return int{is_open(previous)} + int{is_continuation(next)} + int{previous.type == next.type} == 3;
}

}  // namespace

std::optional<Scheme> parse_scheme(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Scheme>(found - names.begin());
}

std::string_view name_of(Scheme scheme) { return names[static_cast<std::size_t>(scheme)]; }

void decode(std::span<const Tag> tags, std::vector<Span>& out) {
  // Where spans begin cannot be predicted, so each tag writes a span, and only some are counted.
  out.resize(tags.size() + 1);
  std::size_t count = 0;
  std::uint32_t begin = 0;
  Tag previous;
  for (std::uint32_t i = 0; i < tags.size(); previous = tags[i++]) {
    const auto goes_on = static_cast<std::uint32_t>(continues(previous, tags[i]));
    count -= goes_on;
    begin = i - ((i - begin) & -goes_on);
    out[count] = {begin, i + 1, tags[i].type};
    count += static_cast<std::size_t>(tags[i].position != Position::outside);
  }
  out.resize(count);
}

bool is_well_formed(std::span<const Tag> tags, Span span, Scheme scheme) {
  const Tag first = tags[span.begin];
  const Tag last = tags[span.end - 1];
  if (marks_ends(scheme)) return may_follow({}, first, scheme) && may_follow(last, {}, scheme);
  return may_follow(span.begin > 0 ? tags[span.begin - 1] : Tag{}, first, scheme) && is_open(last);
}

void encode(std::span<const Span> spans, Scheme scheme, std::span<Tag> out) {
  std::ranges::fill(out, Tag{});
  for (const Span span : spans) {
    // Most spans are this short, and a loop of their own length would be mispredicted.
    constexpr std::uint32_t usual = 4;
    const Tag inside{Position::inside, span.type};
    for (std::uint32_t i = 0; i < usual; ++i) out[std::min(span.begin + i, span.end - 1)] = inside;
    for (std::uint32_t i = span.begin + usual; i < span.end; ++i) out[i] = inside;
    const bool needs_begin = scheme == Scheme::iob1
                                 ? span.begin > 0 && continues(out[span.begin - 1], inside)
                                 : scheme != Scheme::io;
    if (needs_begin) out[span.begin].position = Position::begin;
    if (marks_ends(scheme)) {
      out[span.end - 1].position = span.end - span.begin == 1 ? Position::unit : Position::last;
    }
  }
}

bool may_follow(Tag previous, Tag next, Scheme scheme) {
  if (marks_ends(scheme)) {
    return is_open(previous) ? continues(previous, next) : !is_continuation(next);
  }
  switch (next.position) {
    case Position::outside:
      return true;
    case Position::inside:
      return scheme != Scheme::iob2 || continues(previous, next);
    case Position::begin:
      return scheme == Scheme::iob2 ||
             (scheme == Scheme::iob1 && is_open(previous) && previous.type == next.type);
    default:
      return false;
  }
}

std::string spell(Position position, std::string_view type, Scheme scheme) {
  const std::string_view letters = scheme == Scheme::iobes ? "OBIES" : "OBILU";
  std::string label(1, letters[static_cast<std::size_t>(position)]);
  if (position != Position::outside && !type.empty()) label.append("-").append(type);
  return label;
}

}  // namespace tagline::labels

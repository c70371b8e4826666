#include <algorithm>
#include <array>
#include <tagline/labels/tags.hpp>

namespace tagline::labels {
namespace {

constexpr std::array<std::string_view, 5> names{"io", "iob1", "iob2", "iobes", "bilou"};

bool is_open(Tag tag) {
  return tag.position == Position::begin || tag.position == Position::inside;
}
bool is_continuation(Tag tag) {
  return tag.position == Position::inside || tag.position == Position::last;
}
bool continues(Tag previous, Tag next) {
  return is_open(previous) && is_continuation(next) && previous.type == next.type;
}

}  // namespace

std::optional<Scheme> parse_scheme(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Scheme>(found - names.begin());
}

std::string_view name_of(Scheme scheme) { return names[static_cast<std::size_t>(scheme)]; }

void decode(std::span<const Tag> tags, std::vector<Span>& out) {
  out.clear();
  Tag previous;
  for (std::uint32_t i = 0; i < tags.size(); ++i) {
    if (continues(previous, tags[i])) {
      out.back().end = i + 1;
    } else if (tags[i].position != Position::outside) {
      out.push_back({i, i + 1, tags[i].type});
    }
    previous = tags[i];
  }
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
    std::ranges::fill(out.subspan(span.begin, span.end - span.begin),
                      Tag{Position::inside, span.type});
    const bool touches_own_type = span.begin > 0 && continues(out[span.begin - 1], out[span.begin]);
    if (scheme != Scheme::io && (scheme != Scheme::iob1 || touches_own_type)) {
      out[span.begin].position = Position::begin;
    }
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

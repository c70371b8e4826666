// Spans written as one tag a token. Every scheme is read by one rule, so none has to be declared.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::labels {

enum class Scheme : std::uint8_t { io, iob1, iob2, iobes, bilou };

// For Option::one_of and for messages.
inline constexpr const char* scheme_names = "io|iob1|iob2|iobes|bilou";

std::optional<Scheme> parse_scheme(std::string_view name);
std::string_view name_of(Scheme scheme);
constexpr bool marks_ends(Scheme scheme) {
  return scheme == Scheme::iobes || scheme == Scheme::bilou;
}

// Marks a token whose label nobody knows, in partly labelled data.
inline constexpr std::string_view unknown_label = "?";

enum class Position : std::uint8_t { outside, begin, inside, last, unit };

// Types are numbers: places in TagSet::types, or in whatever list the caller keeps.
struct Tag {
  Position position = Position::outside;
  std::uint32_t type = 0;
  bool operator==(const Tag&) const = default;
};

struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t type = 0;
  bool operator==(const Span&) const = default;
};

// What the distinct labels of a column mean.
class TagSet {
 public:
  enum class Style : std::uint8_t {
    plain,    // no spans, as in parts of speech
    bare,     // `PER PER O`: the IO scheme with no prefixes
    prefixed  // `B-PER`, `BEGIN-PER`, `B_PER`, or just `B`
  };

  // `counts` says how often each label occurs, so that a few strays do not decide the style.
  explicit TagSet(std::span<const std::string_view> labels,
                  std::span<const std::uint64_t> counts = {});
  // For a labels layer that holds a whole corpus: tags are then looked up by its symbols.
  explicit TagSet(Layer layer);
  // For a part of a column, whose style cannot be judged: a label with a prefix is read as
  // prefixed, any other as bare, and the unreadable, such as `-NEL` and `B-O`, as strays.
  static TagSet each_alone(std::span<const std::string_view> labels);
  static TagSet each_alone(Dictionary labels);

  Style style() const { return style_; }
  bool has_spans() const { return style_ != Style::plain; }
  // In a plain set, every label is read as in the IO scheme. Strays and `?` are outside.
  Tag operator[](std::uint32_t label) const { return tags_[label]; }
  // A label that a prefixed set cannot hold, such as `-NEL` or `B-O`.
  bool is_stray(std::uint32_t label) const { return strays_[label]; }
  const std::vector<std::string>& types() const { return types_; }
  // The scheme that the labels alone suggest. IOB1 has the labels of IOB2; see `recognise`.
  Scheme scheme() const { return scheme_; }

  // Replaces `out` with the tags of some units of the layer that this set was made from.
  void read(Layer layer, Indices units, std::vector<Tag>& out) const;

 private:
  TagSet() = default;
  void interpret(std::span<const std::string_view> labels, bool reads_prefixes, bool reads_bare);

  Style style_ = Style::plain;
  Scheme scheme_ = Scheme::io;
  std::vector<Tag> tags_;
  std::vector<bool> strays_;
  std::vector<std::string> types_;
};

// The scheme of a whole column: the one in which most of its spans are well-formed.
Scheme recognise(const TagSet& tags, Layer layer);

// Replaces `out` with the spans of one sentence, as conlleval reads them: a span begins at B or U,
// and at any I or L that cannot continue the tag before it; it ends where the next tag does not
// continue it. So an ill-formed sequence is repaired, and no tagged token is dropped.
void decode(std::span<const Tag> tags, std::vector<Span>& out);

// Whether a decoded span's tags are exactly those that `scheme` would write for it.
bool is_well_formed(std::span<const Tag> tags, Span span, Scheme scheme);

// Fills `out`, one tag a token. The spans are in order and do not overlap. In IO, neighbouring
// spans of one type merge.
void encode(std::span<const Span> spans, Scheme scheme, std::span<Tag> out);

// Whether `next` may follow `previous`. The edges of a sentence count as outside.
bool may_follow(Tag previous, Tag next, Scheme scheme);

// "B-PER", "O"; just "B" for an empty type.
std::string spell(Position position, std::string_view type, Scheme scheme);

}  // namespace tagline::labels

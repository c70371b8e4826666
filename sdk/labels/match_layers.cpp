#include <algorithm>
#include <tagline/labels/match_layers.hpp>
#include <tuple>

namespace tagline::labels {
namespace {

// Spells matches as BILOU tags. In either layer, symbol 0 is O and each type has the next four.
class MatchTagger {
 public:
  explicit MatchTagger(std::span<const std::string> types) {
    for (LayerBuilder* layer : std::initializer_list<LayerBuilder*>{&all_, &longest_}) {
      layer->symbol("O");
      for (const std::string& type : types) {
        for (const auto at : {Position::begin, Position::inside, Position::last, Position::unit}) {
          layer->symbol(spell(at, type, Scheme::bilou));
        }
      }
    }
  }

  void add_all(std::span<const Span> matches, std::uint32_t length) {
    open_.clear();
    auto next = matches.begin();
    for (std::uint32_t at = 0; at < length; ++at) {
      for (; next != matches.end() && next->begin == at; ++next) open_.push_back(*next);
      for (const Span match : open_) all_.add(tag_at(at, match));
      std::erase_if(open_, [&](Span match) { return match.end == at + 1; });
      all_.end_unit();
    }
  }

  // Of two that overlap and are as long, the leftmost wins, and then the type declared first.
  void add_longest(std::span<const Span> matches, std::uint32_t length) {
    open_.assign(matches.begin(), matches.end());
    std::ranges::sort(open_, {}, [&](Span match) {
      return std::tuple(length - (match.end - match.begin), match.begin, match.type);
    });
    tags_.assign(length, outside);
    for (const Span match : open_) {
      // A match that is no shorter cannot lie strictly inside this one, so the ends tell.
      if (tags_[match.begin] != outside || tags_[match.end - 1] != outside) continue;
      for (auto at = match.begin; at < match.end; ++at) tags_[at] = tag_at(at, match);
    }
    for (const Symbol tag : tags_) longest_.add(tag);
  }

  const Attributes& all() const { return all_; }
  const Labels& longest() const { return longest_; }

 private:
  static constexpr Symbol outside = 0;

  static Symbol tag_at(std::uint32_t at, Span match) {
    const bool is_last = at + 1 == match.end;
    const Position opening = is_last ? Position::unit : Position::begin;
    const Position later = is_last ? Position::last : Position::inside;
    return 4 * match.type + static_cast<Symbol>(at == match.begin ? opening : later);
  }

  Attributes all_;
  Labels longest_;
  std::vector<Span> open_;
  std::vector<Symbol> tags_;
};

}  // namespace

MatchLayers::MatchLayers(const Config& config)
    : attributes_(config.writes(Kind::attributes)),
      spans_(config.writes("spans", Kind::spans)),
      tags_(config.writes("tags", Kind::labels)) {}

void MatchLayers::check_type(const std::string& type, const tagline_value* place) {
  if (type.empty() || type == "O") {
    throw Error("'" + type + "' cannot be the type in a tag; choose another name", place);
  }
}

void MatchLayers::write(std::span<const std::string> types, View view, Output& out,
                        const Find& find) const {
  MatchTagger tagger(types);
  Spans spans;
  for (const std::string& type : types) spans.symbol(type);
  for (const auto sequence : view.sequences()) {
    const Indices units = view.sequence(sequence);
    const std::span matches = find(units);
    if (out.wants(attributes_)) tagger.add_all(matches, units.size());
    if (out.wants(tags_)) tagger.add_longest(matches, units.size());
    for (const Span match : matches) {
      spans.add(match.type, {units.first() + match.begin, units.first() + match.end});
    }
    spans.end_sequence();
  }
  if (out.wants(attributes_)) out.write(attributes_, tagger.all());
  if (out.wants(spans_)) out.write(spans_, spans);
  if (out.wants(tags_)) out.write(tags_, tagger.longest());
}

}  // namespace tagline::labels

// The spans of a layer: reading them, telling their scheme, and matching them with another's.
#pragma once

#include <algorithm>
#include <array>
#include <tagline/labels/tags.hpp>

namespace tagline::labels {

// Reads a layer of tags or of spans as spans, a sequence at a time.
class SpanReader {
 public:
  // What the tags mean is judged on the whole layer, unless `tag_set` says.
  explicit SpanReader(Layer layer, std::optional<TagSet> tag_set = {});

  // Units count from the sequence's first. The result lasts until the next call.
  std::span<const Span> read(std::uint32_t sequence);
  // Those of the sequence last read; none in a layer of spans.
  std::span<const Tag> tags() const { return tags_; }
  // Nothing for a layer of spans.
  const std::optional<TagSet>& tag_set() const { return tag_set_; }
  std::string_view type_of(Span span) const {
    return tag_set_ ? tag_set_->types()[span.type] : layer_.dictionary()[span.type];
  }

 private:
  Layer layer_;
  std::optional<TagSet> tag_set_;
  std::vector<Tag> tags_;
  std::vector<Span> spans_;
};

// From left to right, and each before those inside it.
void sort_outside_in(std::span<Span> spans);

// Shares out spans that may overlap among columns of tags. They come outside in, and each takes the
// first level that is free there; so level 0 has the outermost.
class Levels {
 public:
  std::size_t place(std::uint32_t begin, std::uint32_t end) {
    auto free = std::ranges::find_if(ends_, [&](std::uint32_t taken) { return taken <= begin; });
    if (free == ends_.end()) free = ends_.emplace(free);
    *free = end;
    return static_cast<std::size_t>(free - ends_.begin());
  }
  std::size_t count() const { return ends_.size(); }
  void clear() { ends_.clear(); }

 private:
  std::vector<std::uint32_t> ends_;
};

// What a column of tags says about its scheme.
struct SchemeEvidence {
  SchemeEvidence() = default;
  SchemeEvidence(const TagSet& tags, Layer layer);

  std::uint64_t well_formed_in(Scheme in) const {
    return well_formed[static_cast<std::size_t>(in)];
  }

  // The one in which most spans are well-formed, so that a few stray tags do not decide it.
  Scheme scheme = Scheme::io;
  std::uint64_t spans = 0;
  std::array<std::uint64_t, 5> well_formed{};  // for each scheme
};

// Pairs spans whose keys are equal, each at most once; both lists are sorted by `key`. It calls
// `visit(gold, predicted)` with pointers to each pair, and with one null for each span left over.
template <class List, class Key, class Visit>
void match_spans(List& gold, List& predicted, const Key& key, const Visit& visit) {
  auto g = gold.begin();
  auto p = predicted.begin();
  while (g != gold.end() || p != predicted.end()) {
    const bool takes_gold = p == predicted.end() || (g != gold.end() && key(*g) <= key(*p));
    const bool takes_predicted = !takes_gold || (p != predicted.end() && key(*g) == key(*p));
    visit(takes_gold ? &*g++ : nullptr, takes_predicted ? &*p++ : nullptr);
  }
}

}  // namespace tagline::labels

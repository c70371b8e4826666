#include "column.hpp"

#include <algorithm>
#include <array>

namespace tagline::evaluator {
namespace {

using labels::Scheme;
using labels::TagSet;

// Judged on both sides together, since `PER PER` alone does not look like spans.
bool are_span_tags(Layer gold, Layer predicted) {
  std::vector<std::string_view> names;
  std::vector<std::uint64_t> counts;
  for (const Layer layer : {gold, predicted}) {
    const std::size_t first = names.size();
    for (const Symbol symbol : layer.dictionary().symbols()) {
      names.push_back(layer.dictionary()[symbol]);
    }
    counts.resize(names.size());
    for (const auto unit : layer.view().units()) ++counts[first + layer.label(unit)];
  }
  return TagSet(names, counts).has_spans();
}

// What one column says about its scheme. IOBES is BILOU here: they differ only in spelling.
class Evidence {
 public:
  explicit Evidence(const Column& column) {
    if (!column.has_labels()) return;
    suggested_ =
        column.tag_set().scheme() == Scheme::iobes ? Scheme::bilou : column.tag_set().scheme();
    is_bare_ = column.tag_set().style() != TagSet::Style::prefixed;
    Sentence sentence;
    for (const auto sequence : column.layer().view().sequences()) {
      column.read(sequence, sentence);
      spans_ += sentence.spans.size();
      for (const labels::Span span : sentence.spans) {
        for (const Scheme scheme : {Scheme::io, Scheme::iob1, Scheme::iob2, Scheme::bilou}) {
          well_formed_[index(scheme)] += labels::is_well_formed(sentence.tags, span, scheme);
        }
      }
    }
  }

  bool is_silent() const { return spans_ == 0; }

  // The scheme that the labels suggest, unless the spans clearly keep to another.
  Scheme scheme() const {
    Scheme best = suggested_;
    for (const Scheme other : {Scheme::iob2, Scheme::iob1}) {
      if (keeps_to(other) && well_formed_[index(other)] > well_formed_[index(best)]) best = other;
    }
    return best;
  }

  // For predictions, which are in the gold's scheme unless they show otherwise.
  Scheme scheme_beside(Scheme gold) const {
    const Scheme own = scheme();
    if (is_silent()) return gold;
    if (is_bare_ || own == Scheme::bilou || gold == Scheme::io) return own;
    // A few spans that begin with I are a tagger's slips; many are a scheme.
    const bool may_be_slips = own != Scheme::iob2 && spans_ < spans_that_show_a_scheme;
    return may_be_slips || !keeps_to(own) ? gold : own;
  }

 private:
  static constexpr std::uint64_t spans_that_show_a_scheme = 10;

  static std::size_t index(Scheme scheme) { return static_cast<std::size_t>(scheme); }
  bool keeps_to(Scheme scheme) const { return 10 * well_formed_[index(scheme)] >= 9 * spans_; }

  Scheme suggested_ = Scheme::io;
  bool is_bare_ = false;
  std::uint64_t spans_ = 0;
  std::array<std::uint64_t, 5> well_formed_{};
};

}  // namespace

Column::Column(Layer layer, Names& names) : layer_(layer) {
  if (layer.kind() == Kind::labels) tag_set_.emplace(layer);
  for (const Symbol symbol : layer.dictionary().symbols()) {
    numbers_.push_back(names.number(layer.dictionary()[symbol]));
    if (!tag_set_) continue;
    labels::Tag tag = (*tag_set_)[symbol];
    if (tag.position != labels::Position::outside) {
      tag.type = names.number(tag_set_->types()[tag.type]);
    }
    tags_.push_back(tag);
  }
}

void Column::read(std::uint32_t sequence, Sentence& out) const {
  const Indices units = layer_.view().sequence(sequence);
  out.tags.clear();
  if (has_labels()) {
    for (const auto unit : units) out.tags.push_back(tags_[layer_.label(unit)]);
    return labels::decode(out.tags, out.spans);
  }
  out.spans.clear();
  for (const auto item : layer_.items(sequence)) {
    const Range range = layer_.range(item);
    out.spans.push_back(
        {range.begin - units.first(), range.end - units.first(), numbers_[layer_.symbol(item)]});
  }
  std::ranges::sort(out.spans, {}, &labels::Span::begin);
}

std::optional<Schemes> recognise_schemes(const Column& gold, const Column& predicted) {
  if (gold.has_labels() && predicted.has_labels() &&
      !are_span_tags(gold.layer(), predicted.layer())) {
    return std::nullopt;
  }
  const Evidence of_gold(gold);
  const Evidence of_predicted(predicted);
  const Scheme gold_scheme = of_gold.is_silent() ? of_predicted.scheme() : of_gold.scheme();
  const Scheme predicted_scheme = of_predicted.scheme_beside(gold_scheme);
  // IOB1 needs B only between neighbours, so a column of it may well show none.
  if (std::max(gold_scheme, predicted_scheme) == Scheme::iob1) {
    return Schemes{Scheme::iob1, Scheme::iob1};
  }
  return Schemes{gold_scheme, predicted_scheme};
}

}  // namespace tagline::evaluator

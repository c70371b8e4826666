#include <algorithm>
#include <tagline/learn/lattice/label_set.hpp>

#include "lattice/column_reader.hpp"

namespace tagline::learn {
namespace {

using labels::Position;
using labels::Scheme;
using labels::Tag;

Position position_in(Scheme scheme, bool starts, bool ends) {
  if (marks_ends(scheme) && ends) return starts ? Position::unit : Position::last;
  return starts && scheme != Scheme::io ? Position::begin : Position::inside;
}

}  // namespace

ColumnReader::ColumnReader(Layer column, std::optional<Scheme> target)
    : column_(column),
      tag_set_(column),
      reader_(column, tag_set_),
      source_(labels::recognise(tag_set_, column)),
      target_(target.value_or(source_)) {
  for (const Symbol symbol : column.dictionary().symbols()) {
    if (column.dictionary()[symbol] == labels::unknown_label) unknown_ = symbol;
  }
}

void ColumnReader::convert(std::uint32_t sequence) {
  const auto spans = reader_.read(sequence);
  bounded_.resize(reader_.tags().size());
  converted_.resize(bounded_.size());
  labels::encode(spans, Scheme::bilou, bounded_);
  labels::encode(spans, target_, converted_);
}

// Beside a `?`, a span may go on, unless the column's own scheme says whether it does.
std::span<const Tag> ColumnReader::possible_tags(Indices units, std::uint32_t unit) {
  const std::size_t i = unit - units.first();
  const bool vague_before = is_unknown(units, std::int64_t{unit} - 1);
  const bool vague_after = is_unknown(units, std::int64_t{unit} + 1);
  const Tag written = reader_.tags()[i];
  if (written.position == Position::outside || !(vague_before || vague_after)) {
    return {&converted_[i], 1};
  }

  const bool marks_starts = source_ == Scheme::iob2 || marks_ends(source_);
  const bool may_start = starts_span(vague_before && marks_starts ? written : bounded_[i]);
  const bool may_continue = !starts_span(vague_before ? written : bounded_[i]);
  const bool may_end = ends_span(vague_after && marks_ends(source_) ? written : bounded_[i]);
  const bool may_go_on = !ends_span(vague_after ? written : bounded_[i]);
  possible_.clear();
  const auto allow = [&](Position position) {
    const Tag tag{position, written.type};
    if (std::ranges::find(possible_, tag) == possible_.end()) possible_.push_back(tag);
  };
  for (const bool starts : {true, false}) {
    for (const bool ends : {true, false}) {
      if ((starts ? may_start : may_continue) && (ends ? may_end : may_go_on)) {
        allow(position_in(target_, starts, ends));
      }
    }
  }
  // In IOB1 a span starts with I, unless one of its own type ends just before.
  if (target_ == Scheme::iob1) {
    if (!vague_before) possible_.clear();
    allow(converted_[i].position);
  }
  return possible_;
}

Gold::Gold(Layer column, const LabelSet& labels)
    : view_(column.view()), label_count_(labels.size()), labels_(view_.unit_count(), no_label) {
  ColumnReader reader(column, labels.scheme());
  std::vector<std::optional<std::uint32_t>> types;
  for (const auto& type : reader.tag_set().types()) types.push_back(labels.find_type(type));
  const auto label_of = [&](Tag tag) {
    if (tag.position == Position::outside) return labels.outside();
    return types[tag.type] ? labels.find({tag.position, *types[tag.type]}) : no_label;
  };
  reader.read([&](std::uint32_t unit, std::span<const Tag> tags) {
    if (tags.size() == 1) {
      labels_[unit] = label_of(tags[0]);
      return;
    }
    for (const Tag tag : tags) {
      if (label_of(tag) != no_label) alternatives_.emplace(unit, label_of(tag));
    }
  });
}

bool Gold::is_complete(Indices units) const {
  return std::ranges::count((*this)[units], no_label) == 0;
}

void Gold::allowed(Indices units, Matrix& out) const {
  out.reset(units.size(), label_count_);
  for (const auto unit : units) {
    const auto [first, past] = alternatives_.equal_range(unit);
    if (labels_[unit] == no_label && first == past) continue;
    const std::span<float> row = out[unit - units.first()];
    std::ranges::fill(row, forbidden);
    if (labels_[unit] != no_label) row[labels_[unit]] = 0;
    for (auto each = first; each != past; ++each) row[each->second] = 0;
  }
}

}  // namespace tagline::learn

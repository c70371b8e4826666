#include <fmt/core.h>

#include <algorithm>
#include <tagline/learn/lattice/label_set.hpp>

#include "lattice/column_reader.hpp"

namespace tagline::learn {
namespace {

using labels::Position;
using labels::Scheme;
using labels::Tag;

constexpr std::size_t position_count = 5;
// A chain has a weight for every pair of labels, so a column of words cannot be learnt.
constexpr std::size_t max_labels = 8192;
constexpr std::uint8_t spans_flag = 1;
constexpr std::uint8_t any_order_flag = 2;

std::size_t number_of(Tag tag) {
  return tag.type * position_count + static_cast<std::size_t>(tag.position);
}

std::vector<Position> positions_in(Scheme scheme) {
  if (scheme == Scheme::io) return {Position::inside};
  if (!marks_ends(scheme)) return {Position::begin, Position::inside};
  return {Position::begin, Position::inside, Position::last, Position::unit};
}

// How a column writes each tag, by the tag's number.
using Spellings = std::map<std::size_t, std::string_view>;

Spellings spellings_in(Dictionary written, const labels::TagSet& tag_set) {
  Spellings spellings;
  for (const Symbol symbol : written.symbols()) {
    if (tag_set.is_stray(symbol) || written[symbol] == labels::unknown_label) continue;
    spellings.try_emplace(number_of(tag_set[symbol]), written[symbol]);
  }
  return spellings;
}

}  // namespace

LabelSet::LabelSet(Layer column, std::optional<Scheme> scheme, const LabelSet* earlier) {
  const bool is_continued = earlier != nullptr;
  if (is_continued && scheme && scheme != earlier->scheme_) {
    throw Error(fmt::format("the model to continue from has the scheme {0}; set 'scheme: {0}'",
                            labels::name_of(earlier->scheme_)));
  }
  if (is_continued) *this = *earlier;
  ColumnReader reader(column, is_continued ? scheme_ : scheme);
  const labels::TagSet& tag_set = reader.tag_set();
  scheme_ = reader.scheme();
  has_spans_ = has_spans_ || scheme || tag_set.has_spans();

  const Spellings spellings =
      !scheme && reader.keeps_scheme() ? spellings_in(column.dictionary(), tag_set) : Spellings();
  std::vector<bool> added((tag_set.types().size() + 1) * position_count);
  const auto add_tag = [&](Tag tag) {
    if (added[number_of(tag)]) return;
    added[number_of(tag)] = true;
    const bool is_outside = tag.position == Position::outside;
    const std::string_view type = is_outside ? std::string_view() : tag_set.types()[tag.type];
    const auto spelling = spellings.find(number_of(tag));
    add({tag.position, is_outside ? 0 : add_type(type)},
        spelling != spellings.end() ? std::string(spelling->second)
                                    : labels::spell(tag.position, type, scheme_));
  };
  // With all the tags of a type, its spans may have any length, whichever the corpus shows.
  const std::vector<Position> completion =
      scheme || marks_ends(scheme_) ? positions_in(scheme_) : std::vector<Position>();
  reader.read([&](std::uint32_t /*unit*/, std::span<const Tag> tags) {
    for (const Tag tag : tags) {
      add_tag(tag);
      if (tag.position == Position::outside) continue;
      for (const Position position : completion) add_tag({position, tag.type});
    }
  });
  if (names_.empty()) throw Error("the training data has no known label to learn from");
}

LabelSet::LabelSet(std::span<const std::string_view> names) : allows_any_order_(true) {
  if (names.empty()) throw Error("the model has no labels, as it was trained on no data");
  const labels::TagSet tag_set(names);
  for (const std::string& type : tag_set.types()) add_type(type);
  for (std::uint32_t i = 0; i < names.size(); ++i) add(tag_set[i], std::string(names[i]));
  has_spans_ = tag_set.has_spans() && size() == names.size();
  if (has_spans_) {
    scheme_ = tag_set.scheme();
    return;
  }
  // They mark no spans, or two of them would mean the same.
  *this = {};
  for (const std::string_view name : names) {
    add({Position::inside, add_type(name)}, std::string(name));
  }
}

LabelSet::LabelSet(BlobReader& blob) {
  const auto flags = blob.value<std::uint8_t>();
  has_spans_ = (flags & spans_flag) != 0;
  allows_any_order_ = (flags & any_order_flag) != 0;
  scheme_ = blob.value<Scheme>();
  BlobReader::require(scheme_ <= Scheme::bilou);
  for (const auto type : blob.texts()) add_type(type);
  for (const auto name : blob.texts()) {
    const auto position = blob.value<Position>();
    const auto type = blob.value<std::uint32_t>();
    BlobReader::require(position <= Position::unit &&
                        (position == Position::outside ? type == 0 : type < types_.size()));
    add({position, type}, std::string(name));
  }
  BlobReader::require(!names_.empty());
}

void LabelSet::save(BlobWriter& blob) const {
  blob.value<std::uint8_t>((has_spans_ ? spans_flag : 0) |
                           (allows_any_order_ ? any_order_flag : 0));
  blob.value(scheme_);
  blob.texts(types_);
  blob.texts(names_);
  for (const Tag tag : tags_) {
    blob.value(tag.position);
    blob.value(tag.type);
  }
}

std::uint32_t LabelSet::add_type(std::string_view type) {
  const auto [entry, is_new] =
      type_numbers_.try_emplace(std::string(type), static_cast<std::uint32_t>(types_.size()));
  if (is_new) types_.emplace_back(type);
  return entry->second;
}

void LabelSet::add(Tag tag, std::string name) {
  if (find(tag) != no_label) return;
  if (size() == max_labels) {
    throw Error(fmt::format(
        "there are over {} different labels; does 'learn' name the right column?", max_labels));
  }
  labels_of_tags_.resize(std::max(labels_of_tags_.size(), number_of(tag) + 1), no_label);
  labels_of_tags_[number_of(tag)] = size();
  tags_.push_back(tag);
  names_.push_back(std::move(name));
}

std::optional<std::uint32_t> LabelSet::find_type(std::string_view type) const {
  const auto found = type_numbers_.find(type);
  if (found == type_numbers_.end()) return std::nullopt;
  return found->second;
}

Label LabelSet::find(Tag tag) const {
  return number_of(tag) < labels_of_tags_.size() ? labels_of_tags_[number_of(tag)] : no_label;
}

bool LabelSet::may_follow(Label previous, Label next) const {
  const auto tag_of = [&](Label label) { return label == no_label ? Tag{} : tags_[label]; };
  return allows_any_order_ || labels::may_follow(tag_of(previous), tag_of(next), scheme_);
}

Matrix LabelSet::legal() const {
  Matrix legal(chain_rows(size()), size());
  const auto rule = [&](Label x, Label y) { return may_follow(x, y) ? 0 : forbidden; };
  for (Label y = 0; y < size(); ++y) {
    for (Label x = 0; x < size(); ++x) legal[x][y] = rule(x, y);
    legal[start_row(size())][y] = rule(no_label, y);
    legal[end_row(size())][y] = rule(y, no_label);
  }
  return legal;
}

}  // namespace tagline::learn

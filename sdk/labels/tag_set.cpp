#include <algorithm>
#include <tagline/labels/spellings.hpp>
#include <tagline/labels/tags.hpp>
#include <unordered_map>

#include "prefixes.hpp"

namespace tagline::labels {
namespace {

// The remains of a prefixed label, rather than a bare type.
bool is_broken(std::string_view label) {
  return label.starts_with('-') || label.ends_with('-') || label.ends_with("-O") || label == "_";
}

TagSet::Style style_of(std::span<const std::string_view> labels,
                       std::span<const std::uint64_t> counts) {
  std::uint64_t prefixed = 0;
  std::uint64_t broken = 0;
  std::uint64_t others = 0;
  std::uint64_t small_os = 0;
  bool has_outside = false;
  bool has_type = false;
  bool has_begin = false;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::uint64_t count = counts.empty() ? 1 : counts[i];
    if (count == 0 || labels[i] == unknown_label) continue;
    if (is_outside(labels[i])) {
      has_outside = true;
    } else if (labels[i] == "o") {
      small_os += count;
    } else if (const auto parts = split_prefix(labels[i])) {
      prefixed += count;
      has_type = has_type || !parts->type.empty();
      has_begin = has_begin || parts->position == Position::begin;
    } else {
      (is_broken(labels[i]) ? broken : others) += count;
    }
  }
  // Some sets of parts of speech have an `o`, but there it is rare and has no tags beside it.
  const bool are_tags = prefixed > 0 && (has_type ? prefixed >= others : others == 0);
  has_outside = has_outside || (small_os > 0 && are_tags) || small_os > prefixed + others;
  // Beside an O, the remains of tags are no sign of another style.
  if (!has_outside) others += broken;
  // B M E S segment text into words, but A B and S M L only name classes.
  const bool are_classes = !has_outside && !has_type && (others > 0 || !has_begin);
  if (prefixed > 0 && prefixed >= others && !are_classes) return TagSet::Style::prefixed;
  return has_outside ? TagSet::Style::bare : TagSet::Style::plain;
}

std::vector<std::string_view> strings_of(Dictionary dictionary) {
  std::vector<std::string_view> strings;
  for (const Symbol symbol : dictionary.symbols()) strings.push_back(dictionary[symbol]);
  return strings;
}

}  // namespace

TagSet::TagSet(std::span<const std::string_view> labels, std::span<const std::uint64_t> counts) {
  const std::vector<std::string> respelt = usual_spellings(labels, counts);
  const std::vector<std::string_view> usual(respelt.begin(), respelt.end());
  style_ = style_of(usual, counts);
  interpret(usual, style_ == Style::prefixed, style_ != Style::prefixed);
}

TagSet::TagSet(Layer layer) {
  const LabelCounts column(layer);
  *this = TagSet(column.labels, column.counts);
}

TagSet TagSet::each_alone(std::span<const std::string_view> labels) {
  TagSet tags;
  tags.style_ = Style::prefixed;
  tags.interpret(labels, true, true);
  return tags;
}

TagSet TagSet::each_alone(Dictionary labels) { return each_alone(strings_of(labels)); }

void TagSet::interpret(std::span<const std::string_view> labels, bool reads_prefixes,
                       bool reads_bare) {
  tags_.resize(labels.size());
  strays_.resize(labels.size());
  std::unordered_map<std::string_view, std::uint32_t> type_numbers;
  const bool reads_small_o = reads_prefixes || std::ranges::none_of(labels, is_outside);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (is_outside(labels[i]) || labels[i] == unknown_label) continue;
    if (reads_small_o && labels[i] == "o") continue;
    auto parts = reads_prefixes ? split_prefix(labels[i]) : std::nullopt;
    if (!parts && reads_bare && !(reads_prefixes && is_broken(labels[i]))) {
      parts = PrefixedLabel{Position::inside, labels[i]};
    }
    if (!parts) {
      strays_[i] = true;
      continue;
    }
    const auto [entry, is_new] =
        type_numbers.try_emplace(parts->type, static_cast<std::uint32_t>(types_.size()));
    if (is_new) types_.emplace_back(parts->type);
    tags_[i] = {parts->position, entry->second};

    if (parts->position == Position::begin) scheme_ = std::max(scheme_, Scheme::iob2);
    if (parts->position == Position::last || parts->position == Position::unit) {
      const bool is_bilou = capital(labels[i][0]) == 'L' || capital(labels[i][0]) == 'U';
      scheme_ = std::max(scheme_, is_bilou ? Scheme::bilou : Scheme::iobes);
    }
  }
}

void TagSet::read(Layer layer, Indices units, std::vector<Tag>& out) const {
  out.clear();
  for (const auto unit : units) out.push_back(tags_[layer.label(unit)]);
}

}  // namespace tagline::labels

// The labels that a tagger can give, and the right ones in its training data.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tagline/blob.hpp>
#include <tagline/labels/tags.hpp>
#include <tagline/learn/lattice/lattice.hpp>
#include <vector>

namespace tagline::learn {

inline constexpr Label no_label = ~Label{0};

// Whether a tag says that it is the first, or the last, of its span.
constexpr bool starts_span(labels::Tag tag) {
  return tag.position == labels::Position::begin || tag.position == labels::Position::unit;
}
constexpr bool ends_span(labels::Tag tag) { return tag.position >= labels::Position::last; }

class LabelSet {
 public:
  LabelSet() = default;
  // The labels of a corpus column, in `scheme` if one is given. With none, span labels keep the
  // corpus's scheme and spelling, and other labels are taken as they are. The labels of `earlier`,
  // if given, come first and keep their numbers.
  LabelSet(Layer column, std::optional<labels::Scheme> scheme, const LabelSet* earlier = nullptr);
  // Another tool's labels: just these, which differ, in this order, and legal in any sequence.
  explicit LabelSet(std::span<const std::string_view> names);
  explicit LabelSet(BlobReader& blob);
  void save(BlobWriter& blob) const;

  std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }
  const std::string& name(Label label) const { return names_[label]; }

  // Labels that mark no spans, such as parts of speech, are read as types in the IO scheme.
  bool has_spans() const { return has_spans_; }
  labels::Scheme scheme() const { return scheme_; }
  labels::Tag tag(Label label) const { return tags_[label]; }
  const std::vector<std::string>& types() const { return types_; }
  std::optional<std::uint32_t> find_type(std::string_view type) const;
  // These two give no_label if there is none.
  Label find(labels::Tag tag) const;
  Label outside() const { return find({}); }

  // no_label stands for the edge of the sequence.
  bool may_follow(Label previous, Label next) const;
  // 0 or `forbidden` for each transition of a chain: see chain_rows.
  Matrix legal() const;

 private:
  std::uint32_t add_type(std::string_view type);
  void add(labels::Tag tag, std::string name);

  bool has_spans_ = false;
  bool allows_any_order_ = false;
  labels::Scheme scheme_ = labels::Scheme::io;
  std::vector<std::string> names_;
  std::vector<labels::Tag> tags_;
  std::vector<std::string> types_;
  std::map<std::string, std::uint32_t, std::less<>> type_numbers_;
  std::vector<Label> labels_of_tags_;
};

// A corpus column in a tagger's own labels. Ill-formed spans are repaired, so every fully labelled
// sequence is legal.
class Gold {
 public:
  Gold(Layer column, const LabelSet& labels);
  // A label for each unit, taken as it is.
  Gold(View view, std::uint32_t label_count, std::vector<Label> labels)
      : view_(view), label_count_(label_count), labels_(std::move(labels)) {}

  View view() const { return view_; }
  // no_label at `?`, beside one if it leaves a span's edge open, and where the set lacks the label.
  Label operator[](std::uint32_t unit) const { return labels_[unit]; }
  std::span<const Label> operator[](Indices units) const {
    return std::span(labels_).subspan(units.first(), units.size());
  }
  bool is_complete(Indices units) const;
  // Makes `out` a row for each unit: 0 for the labels that it may have, else `forbidden`.
  void allowed(Indices units, Matrix& out) const;

 private:
  View view_;
  std::uint32_t label_count_;
  std::vector<Label> labels_;
  std::multimap<std::uint32_t, Label> alternatives_;  // of the units that are partly known
};

}  // namespace tagline::learn

// Read-only windows on a batch's columns. All are cheap to copy and valid for one call.
#pragma once

#include <tagline/abi.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace tagline {

// A string's number in one layer's dictionary. It means nothing in another layer or batch.
using Symbol = std::uint32_t;

// Consecutive numbers, as in `for (auto unit : view.sequence(0))`.
class Indices {
 public:
  struct Iterator {
    std::uint32_t at;
    std::uint32_t operator*() const { return at; }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };

  Indices(std::uint32_t first, std::uint32_t past) : first_(first), past_(past) {}

  std::uint32_t first() const { return first_; }
  std::uint32_t past() const { return past_; }
  std::uint32_t size() const { return past_ - first_; }
  bool empty() const { return first_ == past_; }
  bool contains(std::int64_t index) const { return index >= first_ && index < past_; }
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {past_}; }

 private:
  std::uint32_t first_;
  std::uint32_t past_;
};

using Range = tagline_range;
using Link = tagline_link;

enum class Kind : std::uint8_t {
  labels = TAGLINE_LABELS,
  attributes = TAGLINE_ATTRIBUTES,
  spans = TAGLINE_SPANS,
  values = TAGLINE_VALUES,
  dense = TAGLINE_DENSE,
};

constexpr Kind operator|(Kind a, Kind b) {
  return static_cast<Kind>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

inline std::string_view from_abi(tagline_string text) { return {text.data, text.size}; }
inline tagline_string to_abi(std::string_view text) { return {text.data(), text.size()}; }

class Dictionary {
 public:
  explicit Dictionary(const tagline_dictionary& raw) : raw_(raw) {}

  std::uint32_t size() const { return raw_.count; }
  Indices symbols() const { return {0, raw_.count}; }
  std::string_view operator[](Symbol symbol) const {
    return {raw_.bytes + raw_.offsets[symbol], raw_.offsets[symbol + 1] - raw_.offsets[symbol]};
  }
  // The same in every batch, layer and release, so a model may store it.
  std::uint64_t hash(Symbol symbol) const { return raw_.hashes[symbol]; }

 private:
  tagline_dictionary raw_;
};

// Sequences of units; usually sentences of words. Units are numbered through the whole batch.
class View {
 public:
  explicit View(const tagline_view& raw) : raw_(&raw) {}

  std::uint32_t unit_count() const { return raw_->sequence_starts[raw_->sequence_count]; }
  Indices units() const { return {0, unit_count()}; }
  Indices sequences() const { return {0, raw_->sequence_count}; }
  Indices documents() const { return {0, raw_->document_count}; }
  // The units of a sequence.
  Indices sequence(std::uint32_t index) const {
    return {raw_->sequence_starts[index], raw_->sequence_starts[index + 1]};
  }
  // The sequences of a document.
  Indices document(std::uint32_t index) const {
    return {raw_->document_starts[index], raw_->document_starts[index + 1]};
  }

  bool is_root() const { return raw_->parent == nullptr; }
  // These five are for derived views.
  View parent() const { return View(*raw_->parent); }
  std::uint32_t parent_of(std::uint32_t sequence) const { return raw_->parents[sequence]; }
  std::uint32_t rank(std::uint32_t sequence) const {
    return raw_->ranks != nullptr ? raw_->ranks[sequence] : 0;
  }
  float score(std::uint32_t sequence) const {
    return raw_->scores != nullptr ? raw_->scores[sequence] : 0;
  }
  Range extent(std::uint32_t unit) const { return raw_->extents[unit]; }

  const tagline_view& raw() const { return *raw_; }

 private:
  const tagline_view* raw_;
};

// The root sentence that a sequence of any view comes from.
inline std::uint32_t root_sequence(View view, std::uint32_t sequence) {
  for (; !view.is_root(); view = view.parent()) sequence = view.parent_of(sequence);
  return sequence;
}

// The root units that some units of any view cover. `units` is not empty.
inline Range root_range(View view, Range units) {
  for (; !view.is_root(); view = view.parent()) {
    Range covered = view.extent(units.begin);
    for (const auto unit : Indices(units.begin, units.end)) {
      covered.begin = std::min(covered.begin, view.extent(unit).begin);
      covered.end = std::max(covered.end, view.extent(unit).end);
    }
    units = covered;
  }
  return units;
}

// One column. `at` is a unit in labels and attributes, and a sequence in spans and values.
class Layer {
 public:
  explicit Layer(const tagline_layer& raw) : raw_(&raw) {}

  Kind kind() const { return static_cast<Kind>(raw_->kind); }
  View view() const { return View(*raw_->view); }
  Dictionary dictionary() const { return Dictionary(raw_->dictionary); }

  // A labels layer at one unit.
  Symbol label(std::uint32_t unit) const { return raw_->symbols[unit]; }
  std::string_view text(std::uint32_t unit) const { return dictionary()[label(unit)]; }
  std::uint64_t hash(std::uint32_t unit) const { return raw_->dictionary.hashes[label(unit)]; }

  // A layer of any kind but dense: the items at one place, then the parts of an item.
  Indices items(std::uint32_t at) const {
    if (raw_->row_starts == nullptr) return {at, at + 1};
    const std::uint32_t row = raw_->rows != nullptr ? raw_->rows[at] : at;
    return {raw_->row_starts[row], raw_->row_starts[row + 1]};
  }
  Symbol symbol(std::uint32_t item) const { return raw_->symbols[item]; }
  std::string_view name(std::uint32_t item) const { return dictionary()[symbol(item)]; }
  bool has_values() const { return raw_->values != nullptr; }
  float value(std::uint32_t item) const { return has_values() ? raw_->values[item] : 1; }
  Range range(std::uint32_t item) const { return raw_->ranges[item]; }
  std::span<const Link> links() const { return {raw_->links, raw_->link_count}; }

  // The probability that a layer of labels or spans is right in the whole of a sequence.
  bool has_sequence_scores() const {
    return raw_->size > offsetof(tagline_layer, sequence_scores) && raw_->sequence_score_count > 0;
  }
  float sequence_score(std::uint32_t sequence) const { return raw_->sequence_scores[sequence]; }

  // A dense layer: the length of its vectors, and that of one unit.
  std::uint32_t width() const { return raw_->width; }
  std::span<const float> vector(std::uint32_t unit) const {
    const std::size_t row = raw_->rows != nullptr ? raw_->rows[unit] : unit;
    return {raw_->values + row * width(), width()};
  }

  // Whether the string of `labels` at a unit alone decides this layer's items there.
  bool depends_only_on(Layer labels) const {
    const tagline_layer* layer = raw_;
    while (layer != nullptr && layer != labels.raw_) layer = layer->key;
    return layer != nullptr;
  }

  const tagline_layer& raw() const { return *raw_; }

 private:
  const tagline_layer* raw_;
};

}  // namespace tagline

// What a stage fills and hands to Output::write: one builder for each kind of layer, one for views.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline {

class LayerBuilder {
 public:
  // Enters the concatenated parts in the dictionary. Adding a symbol is faster than adding its
  // string again, and gives the same layer.
  template <class... Parts>
  Symbol symbol(const Parts&... parts) {
    (bytes_.append(std::string_view(parts)), ...);
    offsets_.push_back(static_cast<std::uint32_t>(bytes_.size()));
    return static_cast<Symbol>(offsets_.size() - 2);
  }

  tagline_layer raw() const {
    const bool one_a_row = kind_ == Kind::labels;
    tagline_layer layer{};
    layer.size = sizeof layer;
    layer.kind = static_cast<std::uint32_t>(kind_);
    layer.dictionary = {static_cast<std::uint32_t>(offsets_.size() - 1), offsets_.data(),
                        bytes_.data(), nullptr};
    layer.row_count = one_a_row ? item_count() : static_cast<std::uint32_t>(row_starts_.size() - 1);
    layer.row_starts = one_a_row ? nullptr : row_starts_.data();
    layer.symbols = symbols_.data();
    layer.values = values_.empty() ? nullptr : values_.data();
    layer.ranges = ranges_.data();
    layer.link_count = static_cast<std::uint32_t>(links_.size());
    layer.links = links_.data();
    layer.sequence_score_count = static_cast<std::uint32_t>(sequence_scores_.size());
    layer.sequence_scores = sequence_scores_.data();
    return layer;
  }

  // For labels and spans, the probability that all of a sequence is right. Add one for each
  // sequence, or none.
  void add_sequence_score(float probability) { sequence_scores_.push_back(probability); }

 protected:
  // With room for a sentence, since growing from nothing would be much of the cost of one.
  explicit LayerBuilder(Kind kind) : kind_(kind) {
    constexpr std::size_t items = 250;
    bytes_.reserve(4 * items);
    offsets_.reserve(items);
    symbols_.reserve(items);
    offsets_.push_back(0);
    if (kind == Kind::labels) return;
    row_starts_.reserve(items);
    row_starts_.push_back(0);
  }

  std::uint32_t item_count() const { return static_cast<std::uint32_t>(symbols_.size()); }
  void push(Symbol symbol) {
    symbols_.push_back(symbol);
    if (!values_.empty()) values_.push_back(1);
  }
  void push(Symbol symbol, float value) {
    values_.resize(symbols_.size(), 1);
    symbols_.push_back(symbol);
    values_.push_back(value);
  }
  void push_range(Range range) { ranges_.push_back(range); }
  void push_link(Link link) { links_.push_back(link); }
  void end_row() { row_starts_.push_back(item_count()); }

 private:
  Kind kind_;
  std::string bytes_;
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint32_t> row_starts_;
  std::vector<Symbol> symbols_;
  std::vector<float> values_;
  std::vector<Range> ranges_;
  std::vector<Link> links_;
  std::vector<float> sequence_scores_;
};

// Add exactly one label for each unit, in order.
class Labels : public LayerBuilder {
 public:
  Labels() : LayerBuilder(Kind::labels) {}

  void add(Symbol label) { push(label); }
  void add(Symbol label, float probability) { push(label, probability); }
  void add(std::string_view label) { push(symbol(label)); }
};

// Add a unit's attributes, then call end_unit.
class Attributes : public LayerBuilder {
 public:
  Attributes() : LayerBuilder(Kind::attributes) {}

  void add(Symbol attribute) { push(attribute); }
  void add(Symbol attribute, float value) { push(attribute, value); }
  void add(std::string_view attribute) { push(symbol(attribute)); }
  void add(std::string_view attribute, float value) { push(symbol(attribute), value); }
  // As in add("suffix=", ending), with no temporary string.
  void add(std::string_view prefix, std::string_view rest) { push(symbol(prefix, rest)); }
  void end_unit() { end_row(); }
};

// Add a sequence's spans, then call end_sequence. `add` returns the span's number, for `link`.
class Spans : public LayerBuilder {
 public:
  Spans() : LayerBuilder(Kind::spans) {}

  std::uint32_t add(Symbol type, Range units) {
    push(type);
    push_range(units);
    return item_count() - 1;
  }
  std::uint32_t add(Symbol type, Range units, float probability) {
    push(type, probability);
    push_range(units);
    return item_count() - 1;
  }
  void link(std::uint32_t from, std::uint32_t to, Symbol role) { push_link({from, to, role}); }
  void end_sequence() { end_row(); }
};

// Add a sequence's strings, the best first, then call end_sequence.
class Values : public LayerBuilder {
 public:
  Values() : LayerBuilder(Kind::values) {}

  void add(Symbol text, float score) { push(text, score); }
  void add(std::string_view text, float score) { push(symbol(text), score); }
  void add(std::string_view text) { push(symbol(text)); }
  void end_sequence() { end_row(); }
};

// Add exactly one vector for each unit, in order.
class Dense {
 public:
  explicit Dense(std::uint32_t width) : width_(width) {}

  // Zeros, to be filled before the next call.
  std::span<float> add() {
    values_.resize(values_.size() + width_);
    ++row_count_;
    return std::span(values_).last(width_);
  }

  tagline_layer raw() const {
    tagline_layer layer{};
    layer.size = sizeof layer;
    layer.kind = TAGLINE_DENSE;
    layer.row_count = row_count_;
    layer.values = values_.data();
    layer.width = width_;
    return layer;
  }

 private:
  std::uint32_t width_;
  std::uint32_t row_count_ = 0;
  std::vector<float> values_;
};

// Add a sequence's units, then call end_sequence. Sequences follow the order of their parents.
class ViewBuilder {
 public:
  void add_unit(Range parent_units) { extents_.push_back(parent_units); }
  void end_sequence(std::uint32_t parent, std::uint32_t rank = 0, float log_probability = 0) {
    starts_.push_back(static_cast<std::uint32_t>(extents_.size()));
    parents_.push_back(parent);
    ranks_.push_back(rank);
    scores_.push_back(log_probability);
  }

  tagline_view raw() const {
    tagline_view view{};
    view.size = sizeof view;
    view.sequence_count = static_cast<std::uint32_t>(parents_.size());
    view.sequence_starts = starts_.data();
    view.parents = parents_.data();
    view.ranks = ranks_.data();
    view.scores = scores_.data();
    view.extents = extents_.data();
    return view;
  }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint32_t> parents_;
  std::vector<std::uint32_t> ranks_;
  std::vector<float> scores_;
  std::vector<Range> extents_;
};

}  // namespace tagline

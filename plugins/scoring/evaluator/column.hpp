// How the two sides of a comparison are read: as plain labels or as spans, and in which schemes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tagline/labels/spans.hpp>
#include <tagline/layer.hpp>
#include <unordered_map>
#include <vector>

namespace tagline::evaluator {

// Numbers the labels and types of both sides, so that equal strings have equal numbers.
class Names {
 public:
  std::uint32_t number(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, names_.size());
    if (is_new) names_.push_back(name);
    return entry->second;
  }
  std::string_view operator[](std::uint32_t number) const { return names_[number]; }

 private:
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  std::vector<std::string_view> names_;
};

// One sentence of one side. Units count from its start, and types are numbers in Names.
struct Sentence {
  std::vector<labels::Tag> tags;  // empty on a side of spans
  std::vector<labels::Span> spans;
};

// A layer of labels or of spans. It lends strings to `names`, so it must outlive their use.
class Column {
 public:
  Column(Layer layer, Names& names);
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;

  Layer layer() const { return layer_; }
  bool has_labels() const { return reader_.tag_set().has_value(); }
  // These three are for a column of labels.
  const labels::TagSet& tag_set() const { return *reader_.tag_set(); }
  std::uint32_t label(std::uint32_t unit) const { return numbers_[layer_.label(unit)]; }
  bool is_stray(std::uint32_t unit) const { return tag_set().is_stray(layer_.label(unit)); }

  void read(std::uint32_t sequence, Sentence& out);

 private:
  Layer layer_;
  labels::SpanReader reader_;
  std::vector<std::uint32_t> numbers_;  // for each symbol
  std::vector<std::uint32_t> types_;    // for each type of the tag set
};

struct Schemes {
  labels::Scheme gold;
  labels::Scheme predicted;
};

// Nothing if the labels are plain, as parts of speech are.
std::optional<Schemes> recognise_schemes(const Column& gold, const Column& predicted);

}  // namespace tagline::evaluator

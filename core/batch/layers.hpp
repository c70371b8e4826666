// The host's own views and layers. Each is built as plain data and then sealed: immutable, shared,
// and readable through the same classes that plugins use. abi.h explains the fields.
#pragma once

#include <array>
#include <boost/core/noncopyable.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tagline/layer.hpp>
#include <vector>

#include "core/batch/symbol_table.hpp"

namespace tagline::core {

struct ViewData {
  std::vector<std::uint32_t> sequence_starts{0};
  std::vector<std::uint32_t> document_starts{0};  // worked out on sealing, in a derived view
  std::vector<std::uint32_t> parents;
  std::vector<std::uint32_t> ranks;
  std::vector<float> scores;
  std::vector<Range> extents;
};

struct TypedSpan {
  Range units{};
  std::string type;
};

struct LayerData {
  Kind kind = Kind::labels;
  SymbolTable dictionary;
  std::vector<std::uint32_t> row_starts{0};  // unused in labels and dense
  std::vector<Symbol> symbols;
  std::vector<float> values;
  std::vector<Range> ranges;
  std::vector<Link> links;
  std::vector<std::uint32_t> rows;
  std::vector<float> sequence_scores;
  std::uint32_t width = 0;  // of a dense layer, whose dictionary is made on sealing
  // Of a column of tags: the spans that those cannot hold, as they overlap others. Left to right.
  std::vector<TypedSpan> inner;

  void end_row() { row_starts.push_back(static_cast<std::uint32_t>(symbols.size())); }
};

class SealedView;
class SealedLayer;
using ViewPtr = std::shared_ptr<const SealedView>;
using LayerPtr = std::shared_ptr<const SealedLayer>;

ViewPtr seal(ViewData data, ViewPtr parent = nullptr);
LayerPtr seal(LayerData data, ViewPtr view, LayerPtr key = nullptr);

class SealedView : boost::noncopyable {
 public:
  SealedView(ViewData data, ViewPtr parent);

  View get() const { return View(raw_); }
  const ViewData& data() const { return data_; }
  const ViewPtr& parent() const { return parent_; }

 private:
  ViewData data_;
  ViewPtr parent_;
  tagline_view raw_{};
};

class SealedLayer : boost::noncopyable {
 public:
  SealedLayer(LayerData data, ViewPtr view, LayerPtr key);

  Layer get() const { return Layer(raw_); }
  const LayerData& data() const { return data_; }
  const ViewPtr& view() const { return view_; }
  const LayerPtr& key() const { return key_; }

 private:
  LayerData data_;
  ViewPtr view_;
  LayerPtr key_;
  tagline_layer raw_{};
};

// Some whole documents, and the layers that they have so far.
struct LayerSet {
  ViewPtr root;
  std::map<std::string, LayerPtr, std::less<>> layers;

  LayerPtr find(std::string_view name) const;
};

inline constexpr std::array all_kinds{Kind::labels, Kind::attributes, Kind::spans, Kind::values,
                                      Kind::dense};
std::string_view name_of(Kind kind);
// Whether a layer of this kind has a row for each unit, rather than for each sequence.
inline bool has_unit_rows(Kind kind) { return kind != Kind::spans && kind != Kind::values; }
// Whether it has a label and its probability for each token.
inline bool has_token_scores(Layer layer) {
  return layer.kind() == Kind::labels && layer.has_values() && layer.view().is_root();
}
// The kinds that a reader may ask for to be given a layer of this one.
std::uint32_t readable_as(Kind kind);
// A dense layer as the attributes that it stands for; any other as it is.
LayerPtr with_items(const LayerPtr& layer);

// Adds a number, greater than any before it, to runs of consecutive numbers.
inline void extend_runs(std::vector<Range>& runs, std::uint32_t number) {
  if (runs.empty() || runs.back().end != number) runs.push_back({number, number});
  ++runs.back().end;
}

// The sequences of a view that come from some sentences of the root.
Indices sequences_under(View view, Indices sentences);

}  // namespace tagline::core

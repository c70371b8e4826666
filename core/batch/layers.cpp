#include "core/batch/layers.hpp"

#include <algorithm>
#include <utility>

namespace tagline::core {
namespace {

template <class T>
const T* null_if_empty(const std::vector<T>& items) {
  return items.empty() ? nullptr : items.data();
}

}  // namespace

SealedView::SealedView(ViewData data, ViewPtr parent)
    : data_(std::move(data)), parent_(std::move(parent)) {
  if (parent_) {
    data_.document_starts.clear();
    for (const auto first_parent : parent_->data().document_starts) {
      const auto first = std::ranges::lower_bound(data_.parents, first_parent);
      data_.document_starts.push_back(static_cast<std::uint32_t>(first - data_.parents.begin()));
    }
    raw_.parent = &parent_->raw_;
  }
  raw_.size = sizeof raw_;
  raw_.sequence_count = static_cast<std::uint32_t>(data_.sequence_starts.size() - 1);
  raw_.sequence_starts = data_.sequence_starts.data();
  raw_.parents = data_.parents.data();
  raw_.ranks = null_if_empty(data_.ranks);
  raw_.scores = null_if_empty(data_.scores);
  raw_.extents = data_.extents.data();
  raw_.document_count = static_cast<std::uint32_t>(data_.document_starts.size() - 1);
  raw_.document_starts = data_.document_starts.data();
}

SealedLayer::SealedLayer(LayerData data, ViewPtr view, LayerPtr key)
    : data_(std::move(data)), view_(std::move(view)), key_(std::move(key)) {
  raw_.size = sizeof raw_;
  raw_.kind = static_cast<std::uint32_t>(data_.kind);
  if (data_.kind == Kind::dense) {
    for (const auto i : Indices(0, data_.width)) data_.dictionary.intern(std::to_string(i));
    data_.dictionary.intern("none");
    raw_.width = data_.width;
    raw_.row_count = static_cast<std::uint32_t>(data_.values.size() / data_.width);
  } else if (data_.kind == Kind::labels) {
    raw_.row_count = static_cast<std::uint32_t>(data_.symbols.size());
  } else {
    raw_.row_count = static_cast<std::uint32_t>(data_.row_starts.size() - 1);
    raw_.row_starts = data_.row_starts.data();
  }
  raw_.dictionary = data_.dictionary.raw();
  raw_.symbols = data_.symbols.data();
  raw_.values = null_if_empty(data_.values);
  raw_.ranges = null_if_empty(data_.ranges);
  raw_.link_count = static_cast<std::uint32_t>(data_.links.size());
  raw_.links = data_.links.data();
  raw_.sequence_score_count = static_cast<std::uint32_t>(data_.sequence_scores.size());
  raw_.sequence_scores = data_.sequence_scores.data();
  raw_.view = &view_->get().raw();
  raw_.rows = null_if_empty(data_.rows);
  raw_.key = key_ ? &key_->raw_ : nullptr;
}

ViewPtr seal(ViewData data, ViewPtr parent) {
  return std::make_shared<const SealedView>(std::move(data), std::move(parent));
}

LayerPtr seal(LayerData data, ViewPtr view, LayerPtr key) {
  return std::make_shared<const SealedLayer>(std::move(data), std::move(view), std::move(key));
}

LayerPtr LayerSet::find(std::string_view name) const {
  const auto found = layers.find(name);
  return found == layers.end() ? nullptr : found->second;
}

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::labels:
      return "labels";
    case Kind::attributes:
      return "attributes";
    case Kind::spans:
      return "spans";
    case Kind::dense:
      return "dense";
    case Kind::values:
      return "values";
  }
  return "an unknown kind";
}

std::uint32_t readable_as(Kind kind) {
  return static_cast<std::uint32_t>(kind == Kind::dense ? kind | Kind::attributes : kind);
}

LayerPtr with_items(const LayerPtr& layer) {
  if (!layer || layer->get().kind() != Kind::dense) return layer;
  const LayerData& dense = layer->data();
  LayerData data{.kind = Kind::attributes, .rows = dense.rows};
  data.dictionary.assign(dense.dictionary.raw());
  for (std::size_t at = 0; at < dense.values.size(); at += dense.width) {
    const auto vector = std::span(dense.values).subspan(at, dense.width);
    if (std::ranges::all_of(vector, [](float x) { return x == 0; })) {
      data.symbols.push_back(dense.width);
      data.values.push_back(1);
    } else {
      for (const Symbol i : Indices(0, dense.width)) data.symbols.push_back(i);
      data.values.insert(data.values.end(), vector.begin(), vector.end());
    }
    data.end_row();
  }
  return seal(std::move(data), layer->view(), layer->key());
}

Indices sequences_under(View view, Indices sentences) {
  if (view.is_root()) return sentences;
  const Indices above = sequences_under(view.parent(), sentences);
  const std::span parents(view.raw().parents, view.sequences().size());
  const auto first_of = [&](std::uint32_t parent) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(parents, parent) - parents.begin());
  };
  return {first_of(above.first()), first_of(above.past())};
}

}  // namespace tagline::core

#include "core/batch/gather.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

constexpr std::uint32_t unmapped = std::numeric_limits<std::uint32_t>::max();

std::uint32_t count_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

Indices sequences_from(const SealedView& view, Range sentences) {
  return sequences_under(view.get(), {sentences.begin, sentences.end});
}

Indices units_of(const SealedView& view, Indices sequences) {
  const auto& starts = view.data().sequence_starts;
  return {starts[sequences.first()], starts[sequences.past()]};
}

// Shifts wrap around, so one may be negative.
Range shifted(Range range, std::uint32_t shift) { return {range.begin + shift, range.end + shift}; }

// Copies rows of one layer after another to the end of a new one.
class LayerCopier {
 public:
  LayerCopier(Kind kind, bool has_values) : data_{.kind = kind}, has_values_(has_values) {}

  void append(const SealedLayer& layer, Indices sequences) {
    if (&layer != source_) {
      if (row_count_ == 0) data_.width = layer.data().width;
      if (layer.data().width != data_.width && layer.get().raw().row_count > 0) {
        throw Failure("a dense layer has vectors of one width in one batch, and not in another");
      }
      source_ = &layer;
      symbols_.assign(layer.data().dictionary.size(), unmapped);
      rows_.assign(layer.get().raw().row_count, unmapped);
    }
    const Indices units = units_of(*layer.view(), sequences);
    if (data_.kind == Kind::labels) {
      for (const auto unit : units) append_item(unit);
      const auto begin_of = [](const TypedSpan& span) { return span.units.begin; };
      const auto& inner = layer.data().inner;
      for (auto span = std::ranges::lower_bound(inner, units.first(), {}, begin_of);
           span != inner.end() && begin_of(*span) < units.past(); ++span) {
        data_.inner.push_back({shifted(span->units, unit_count_ - units.first()), span->type});
      }
    } else if (has_unit_rows(data_.kind)) {
      for (const auto unit : units) data_.rows.push_back(shared_row(unit));
    } else {
      append_sequences(sequences, unit_count_ - units.first());
    }
    unit_count_ += units.size();
    sequence_count_ += sequences.size();
    if (!layer.get().has_sequence_scores()) return;
    for (const auto sequence : sequences)
      data_.sequence_scores.push_back(layer.get().sequence_score(sequence));
  }

  LayerData take() {
    if (data_.sequence_scores.size() != sequence_count_) data_.sequence_scores.clear();
    return std::move(data_);
  }

 private:
  Symbol symbol(Symbol old) {
    const Dictionary dictionary = source_->get().dictionary();
    if (symbols_[old] == unmapped) {
      symbols_[old] = data_.dictionary.intern(dictionary[old], dictionary.hash(old));
    }
    return symbols_[old];
  }

  void append_item(std::uint32_t item) {
    data_.symbols.push_back(symbol(source_->get().symbol(item)));
    if (has_values_) data_.values.push_back(source_->get().value(item));
  }

  // Units that shared a row go on sharing it.
  std::uint32_t shared_row(std::uint32_t unit) {
    const auto& old_rows = source_->data().rows;
    std::uint32_t& row = rows_[old_rows.empty() ? unit : old_rows[unit]];
    if (row != unmapped) return row;
    row = row_count_++;
    if (data_.kind == Kind::dense) {
      const std::span<const float> vector = source_->get().vector(unit);
      data_.values.insert(data_.values.end(), vector.begin(), vector.end());
    } else {
      for (const auto item : source_->get().items(unit)) append_item(item);
      data_.end_row();
    }
    return row;
  }

  void append_sequences(Indices sequences, std::uint32_t unit_shift) {
    const LayerData& old = source_->data();
    const Indices items(old.row_starts[sequences.first()], old.row_starts[sequences.past()]);
    const std::uint32_t item_shift = count_of(data_.symbols) - items.first();
    for (const auto sequence : sequences) {
      for (const auto item : source_->get().items(sequence)) {
        append_item(item);
        if (data_.kind == Kind::spans)
          data_.ranges.push_back(shifted(old.ranges[item], unit_shift));
      }
      data_.end_row();
    }
    for (const Link link : old.links) {
      if (!items.contains(link.from)) continue;
      data_.links.push_back({link.from + item_shift, link.to + item_shift, symbol(link.role)});
    }
  }

  LayerData data_;
  bool has_values_;
  std::uint32_t unit_count_ = 0;
  std::uint32_t sequence_count_ = 0;
  std::uint32_t row_count_ = 0;
  const SealedLayer* source_ = nullptr;
  std::vector<Symbol> symbols_;      // the new symbol of each of the source's
  std::vector<std::uint32_t> rows_;  // and the new row
};

// A document begins wherever a sentence is from another than the sentence before it.
std::vector<std::uint32_t> gather_documents(const std::vector<Slice>& slices) {
  std::vector<std::uint32_t> starts;
  std::uint32_t count = 0;
  const std::uint32_t* previous = nullptr;
  for (const Slice& slice : slices) {
    const auto& old = slice.from->root->data().document_starts;
    for (const auto sentence : Indices(slice.sentences.begin, slice.sentences.end)) {
      const std::uint32_t* document = &*std::ranges::upper_bound(old, sentence);
      if (std::exchange(previous, document) != document) starts.push_back(count);
      ++count;
    }
  }
  starts.push_back(count);
  return starts;
}

}  // namespace

std::vector<Slice> wholes(const std::vector<LayerSet>& sets) {
  return transformed(sets, [](const LayerSet& set) {
    return Slice{&set, {0, set.root->get().sequences().size()}};
  });
}

Gatherer::Gatherer(std::vector<Slice> slices) : slices_(std::move(slices)) {}

void Gatherer::reuse(ViewPtr view, ViewPtr gathered) {
  for (; view; view = ViewPtr(view->parent()), gathered = ViewPtr(gathered->parent())) {
    views_[view] = gathered;
  }
}

LayerSet Gatherer::gather(const Names& names) {
  LayerSet set{
      gather_view(transformed(slices_, [](const Slice& slice) { return slice.from->root; }))};
  for (const auto& name : names) {
    const auto layers =
        transformed(slices_, [&](const Slice& slice) { return slice.from->find(name); });
    if (layers[0]) set.layers[name] = gather_layer(layers);
  }
  return set;
}

ViewPtr Gatherer::gather_view(const std::vector<ViewPtr>& views) {
  if (const auto done = views_.find(views[0]); done != views_.end()) return done->second;
  ViewData data;
  std::uint32_t parent_sequences = 0;
  std::uint32_t parent_units = 0;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const View view = views[i]->get();
    const Indices sequences = sequences_from(*views[i], slices_[i].sentences);
    for (const auto sequence : sequences) {
      data.sequence_starts.push_back(data.sequence_starts.back() + view.sequence(sequence).size());
    }
    if (view.is_root()) continue;

    const Indices parents = sequences_from(*views[i]->parent(), slices_[i].sentences);
    const Indices covered = units_of(*views[i]->parent(), parents);
    for (const auto sequence : sequences) {
      data.parents.push_back(view.parent_of(sequence) - parents.first() + parent_sequences);
      data.ranks.push_back(view.rank(sequence));
      data.scores.push_back(view.score(sequence));
    }
    for (const auto unit : units_of(*views[i], sequences)) {
      data.extents.push_back(shifted(view.extent(unit), parent_units - covered.first()));
    }
    parent_sequences += parents.size();
    parent_units += covered.size();
  }
  ViewPtr parent;
  if (views[0]->parent()) {
    parent = gather_view(transformed(views, &SealedView::parent));
  } else {
    data.document_starts = gather_documents(slices_);
  }
  return views_[views[0]] = seal(std::move(data), parent);
}

LayerPtr Gatherer::gather_layer(const std::vector<LayerPtr>& layers) {
  if (const auto done = layers_.find(layers[0]); done != layers_.end()) return done->second;
  const auto has_values = [](const LayerPtr& layer) { return layer->get().has_values(); };
  LayerCopier copier(layers[0]->get().kind(), std::ranges::any_of(layers, has_values));
  for (std::size_t i = 0; i < layers.size(); ++i) {
    copier.append(*layers[i], sequences_from(*layers[i]->view(), slices_[i].sentences));
  }
  // Slices of several layers may come from several models, which need not treat a word alike.
  const bool keeps_key =
      layers[0]->key() && std::cmp_equal(std::ranges::count(layers, layers[0]), layers.size());
  const LayerPtr key =
      keeps_key ? gather_layer(std::vector(layers.size(), layers[0]->key())) : nullptr;
  const ViewPtr view = gather_view(transformed(layers, &SealedLayer::view));
  return layers_[layers[0]] = seal(copier.take(), view, key);
}

}  // namespace tagline::core

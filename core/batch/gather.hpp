#pragma once

#include <map>
#include <vector>

#include "core/base/suggest.hpp"
#include "core/batch/layers.hpp"

namespace tagline::core {

// Some consecutive root sentences of a set, with all that its views derive from them.
struct Slice {
  const LayerSet* from;
  Range sentences;
};

// All of each set.
std::vector<Slice> wholes(const std::vector<LayerSet>& sets);

// Makes one set out of slices of others: a fold from a corpus, or a corpus from its folds.
class Gatherer {
 public:
  // There is at least one slice, and all have the layers that will be asked for.
  explicit Gatherer(std::vector<Slice> slices);

  // Says that the first slice's `view` and its fellows, gathered, are `gathered`, which exists.
  void reuse(ViewPtr view, ViewPtr gathered);

  // A name that the slices lack is passed over.
  LayerSet gather(const Names& names);

 private:
  ViewPtr gather_view(const std::vector<ViewPtr>& views);
  LayerPtr gather_layer(const std::vector<LayerPtr>& layers);

  std::vector<Slice> slices_;
  // By the first slice's view or layer.
  std::map<ViewPtr, ViewPtr> views_;
  std::map<LayerPtr, LayerPtr> layers_;
};

}  // namespace tagline::core

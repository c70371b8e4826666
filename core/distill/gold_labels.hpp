// A teacher's answers, in the labels of a column of gold.
#pragma once

#include <set>
#include <string>

#include "core/base/suggest.hpp"
#include "core/batch/layers.hpp"

namespace tagline::core::distill {

// Spans become IOB2, where of two that overlap the first counts. Labels stay as they are.
LayerPtr as_labels(const LayerPtr& layer);

struct Respelt {
  LayerData labels;
  std::set<std::string> dropped;  // types of span that the gold does not have
};

// In the scheme and the spelling of `gold`. The spans of the types `borrowed` are taken from
// `other`, a layer on the same view, where they overlap none.
Respelt in_terms_of(Layer gold, Layer labels, const Names& borrowed = {},
                    const LayerPtr& other = nullptr);

// The types of span that `gold` has and `labels` never gives.
Names missing_types(Layer gold, Layer labels);

}  // namespace tagline::core::distill

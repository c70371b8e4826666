#pragma once

#include <optional>
#include <tagline/learn/lattice/pruned_lattice.hpp>

namespace tagline::crf {

// What the columns of a model's weights stand for: its labels, or in a large set their parts.
struct Columns {
  static constexpr std::uint32_t max_candidates = 256;

  explicit Columns(std::uint32_t labels) : label_count(labels) {}
  // Layout 1 has nothing here.
  Columns(BlobReader& blob, std::uint32_t labels) : label_count(labels) {
    pruning.max_candidates = blob.layout() > 1 ? blob.value<std::uint32_t>() : 0;
    if (pruning.max_candidates == 0) return;
    pruning.max_gap = blob.value<float>();
    BlobReader::require(pruning.max_candidates <= max_candidates && pruning.max_gap >= 0);
    parts.emplace(blob, labels);
  }
  void save(BlobWriter& blob) const {
    blob.value(static_cast<std::uint32_t>(pruning.max_candidates));
    if (!parts) return;
    blob.value(pruning.max_gap);
    parts->save(blob);
  }

  std::uint32_t size() const { return parts ? parts->size() : label_count; }

  std::uint32_t label_count;
  std::optional<learn::LabelParts> parts;
  learn::Pruning pruning{};
};

}  // namespace tagline::crf

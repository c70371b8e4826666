#include "candidates.hpp"

#include <algorithm>
#include <map>
#include <tagline/hash_table.hpp>

namespace tagline::sparse_crf {
namespace {

using learn::Label;

std::uint64_t key_at(std::span<const Layer> layers, std::size_t layer, std::uint32_t unit) {
  return mix(layer, layers[layer].hash(unit));
}

}  // namespace

Candidates::Tables::Tables(std::span<const Layer> layers, std::span<const Label> gold,
                           std::size_t max_count) {
  std::map<std::uint64_t, std::map<Label, int>> counts;
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    for (std::uint32_t unit = 0; unit < gold.size(); ++unit) {
      if (gold[unit] != unknown) ++counts[key_at(layers, layer, unit)][gold[unit]];
    }
  }
  for (const auto& [key, seen] : counts) {
    std::vector<std::pair<int, Label>> ranked;
    for (const auto& [label, count] : seen) ranked.emplace_back(-count, label);
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), max_count));
    for (const auto& each : ranked) labels.push_back(each.second);
    keys.push_back(key);
    starts.push_back(static_cast<std::uint32_t>(labels.size()));
  }
}

void Candidates::Tables::save(BlobWriter& blob) const {
  blob.array(keys);
  blob.array(starts);
  blob.array(labels);
}

Candidates::Candidates(BlobReader& blob, std::size_t label_count)
    : keys_(blob.array<std::uint64_t>()),
      starts_(blob.array<std::uint32_t>()),
      labels_(blob.array<Label>()) {
  BlobReader::require(starts_.size() == keys_.size() + 1 && starts_.back() == labels_.size());
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    BlobReader::require(starts_[i] < starts_[i + 1] && starts_[i + 1] - starts_[i] <= max_allowed);
  }
  for (const Label label : labels_) BlobReader::require(label < label_count);
}

std::span<const Label> Candidates::at(std::span<const Layer> layers, std::uint32_t unit) const {
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    const std::uint64_t key = key_at(layers, layer, unit);
    const std::size_t i = std::ranges::lower_bound(keys_, key) - keys_.begin();
    if (i < keys_.size() && keys_[i] == key) {
      return labels_.subspan(starts_[i], starts_[i + 1] - starts_[i]);
    }
  }
  return {&unknown, 1};
}

}  // namespace tagline::sparse_crf

#include "weights.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::sparse_crf {
namespace {

using learn::KeyTable;
using learn::WeightTable;

constexpr float rate = 0.2F;
// As if each weight had met this much gradient before, so that a small first one moves it little.
constexpr float first_squares = 1;
constexpr float min_gradient = 0.01F;

}  // namespace

void GrowingWeights::prefetch(std::span<const Feature> features) const {
  for (const Feature& feature : features) numbers_.prefetch(feature.key);
}

void GrowingWeights::add(std::span<const Feature> features, float* scores) const {
  for (const auto [key, value] : features) {
    const std::uint32_t row = numbers_.find(key);
    if (row == KeyTable::absent) continue;
    for (const Entry& each : rows_[row].entries) scores[each.label] += value * each.weight;
  }
}

GrowingWeights::Entry& GrowingWeights::entry(std::uint64_t key, Label label) {
  if (numbers_.find(key) == KeyTable::absent) {
    numbers_.insert(key, static_cast<std::uint32_t>(rows_.size()));
    rows_.push_back({key, {}});
  }
  std::vector<Entry>& entries = rows_[numbers_.find(key)].entries;
  const auto place = std::ranges::lower_bound(entries, label, {}, &Entry::label);
  if (place != entries.end() && place->label == label) return *place;
  return *entries.insert(place, {label, 0, first_squares});
}

void GrowingWeights::update(std::span<const Feature> features, std::span<const Label> labels,
                            std::span<const float> gradient) {
  for (Slot slot = 0; slot < labels.size(); ++slot) {
    if (std::abs(gradient[slot]) < min_gradient) continue;
    for (const auto [key, value] : features) {
      Entry& each = entry(key, labels[slot]);
      const float slope = value * gradient[slot];
      each.squares += slope * slope;
      each.weight += rate * slope / std::sqrt(each.squares);
    }
  }
}

void GrowingWeights::save(std::size_t label_count, float prune, BlobWriter& blob) const {
  WeightTable::Builder table;
  std::vector<float> dense(learn::padded(label_count));
  for (const Row& row : rows_) {
    bool is_kept = false;
    for (const Entry& each : row.entries) {
      if (std::abs(each.weight) < prune) continue;
      dense[each.label] = each.weight;
      is_kept = true;
    }
    if (is_kept) table.add(row.key, dense);
    for (const Entry& each : row.entries) dense[each.label] = 0;
  }
  table.save(blob);
}

void SavedWeights::prefetch(std::span<const Feature> features) const {
  for (const Feature& feature : features) table_.prefetch_key(feature.key);
}

void SavedWeights::add(std::span<const Feature> features, float* scores) const {
  for (const auto [key, value] : features) {
    const WeightTable::Row row = table_.find(key);
    if (row != WeightTable::no_row) table_.add(row, value, scores);
  }
}

}  // namespace tagline::sparse_crf

#include <algorithm>
#include <tagline/learn/weights/weight_table.hpp>
#include <utility>

#include "math/kernels.hpp"

namespace tagline::learn {

bool WeightTable::Builder::add(std::uint64_t key, std::span<const float> weights) {
  const auto used = weights.size() - static_cast<std::size_t>(std::ranges::count(weights, 0.0F));
  if (used == 0 || key == no_key) return false;
  // A whole row is faster to add, so it may take somewhat more room than its entries would.
  if (used * 3 > weights.size()) {
    rows_.push_back({key, static_cast<Row>(dense_.size() / weights.size())});
    dense_.insert(dense_.end(), weights.begin(), weights.end());
    return true;
  }
  rows_.push_back({key, sparse_flag + static_cast<Row>(entries_.size())});
  std::uint32_t gap = 0;
  for (const float weight : weights) {
    if (weight != 0) {
      for (; gap > Entry::max_gap; gap -= Entry::max_gap) {
        entries_.push_back(Entry::of(0, Entry::max_gap));
      }
      entries_.push_back(Entry::of(weight, std::exchange(gap, 0)));
    }
    ++gap;
  }
  ++entries_.back().bits;
  return true;
}

void WeightTable::Builder::save(BlobWriter& blob) {
  std::ranges::sort(rows_, [](const Slot& a, const Slot& b) { return a.key < b.key; });
  const auto homes = static_cast<std::uint32_t>(rows_.size() * 3 / 2);
  std::vector<Slot> slots;
  for (const Slot& row : rows_) {
    slots.resize(std::max(slots.size(), home(row.key, homes)));
    slots.push_back(row);
  }
  // Empty slots at the end stop every search.
  slots.resize(std::max<std::size_t>(slots.size(), homes) + counted_slots + 1);
  blob.value(homes);
  blob.array(slots);
  blob.array(dense_);
  blob.array(entries_);
}

WeightTable::WeightTable(BlobReader& blob, std::size_t width)
    : width_(width),
      homes_(blob.value<std::uint32_t>()),
      slots_(blob.array<Slot>()),
      dense_(blob.array<float>()),
      entries_(blob.array<Entry>()) {
  BlobReader::require(slots_.size() > homes_ + counted_slots && slots_.back().key == no_key);
  BlobReader::require(entries_.empty() || entries_.back().is_last());
  // These loops have no branches, so that they run at the speed of memory.
  const std::size_t dense_rows = dense_.size() / width;
  std::size_t sound = 0;
  for (const Slot& slot : slots_) {
    const std::size_t limit = is_sparse(slot.row) ? sparse_flag + entries_.size() : dense_rows;
    sound +=
        static_cast<std::size_t>(slot.row < limit) | static_cast<std::size_t>(slot.row == no_row);
  }
  std::size_t column = 0;
  for (const Entry entry : entries_) {
    column += entry.gap();
    sound += static_cast<std::size_t>(column < width);
    column &= std::size_t{entry.is_last()} - 1;
  }
  BlobReader::require(sound == slots_.size() + entries_.size());
}

void WeightTable::add(Row row, float value, float* out) const {
  if (!is_sparse(row)) return kernels().add(out, dense(row), value, width_);
  for_each_entry(row, [&](std::size_t column, float weight) { out[column] += value * weight; });
}

}  // namespace tagline::learn

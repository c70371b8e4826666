#include <algorithm>
#include <tagline/learn/weights/weight_table.hpp>
#include <utility>

#include "math/kernels.hpp"

namespace tagline::learn {

bool WeightTable::Builder::add(std::uint64_t key, std::span<const float> weights,
                               float least_step) {
  if (quantises_) return add_quantised(key, weights, least_step);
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
    if (weight != 0) Entry::append(weight, std::exchange(gap, 0), entries_);
    ++gap;
  }
  entries_.back().end_row();
  return true;
}

void WeightTable::Builder::save(BlobWriter& blob) {
  if (quantises_) return save_quantised(blob);
  std::ranges::sort(rows_, [](const Slot& a, const Slot& b) { return a.key < b.key; });
  const auto homes = static_cast<std::uint32_t>(rows_.size() * 3 / 2);
  Array<Slot> slots;
  for (std::size_t next = 0; const Slot& row : rows_) place(slots, row, homes, next);
  finish(slots, homes);
  blob.value(homes);
  blob.array(slots);
  blob.array(dense_);
  blob.array(entries_);
}

WeightTable::WeightTable(BlobReader& blob, std::size_t width)
    : width_(width), index_{blob.value<std::uint32_t>()} {
  if (index_.homes == quantised_mark) {
    unpack(blob);
    return;
  }
  const auto slots = index_.slots = blob.array<Slot>();
  dense_ = blob.array<float>();
  entries_ = blob.array<Entry>();
  BlobReader::require(slots.size() > index_.homes + counted_slots && slots.back().key == no_key);
  BlobReader::require(entries_.empty() || entries_.back().is_last());
  // These loops have no branches, so that they run at the speed of memory.
  const std::size_t dense_rows = dense_.size() / width;
  std::size_t sound = 0;
  for (const Slot& slot : slots) {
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
  BlobReader::require(sound == slots.size() + entries_.size());
}

void WeightTable::add(Row row, float value, float* out) const {
  if (is_sparse(row)) {
    for_each_entry(row, [&](std::size_t column, float weight) { out[column] += value * weight; });
  } else if (is_quantised()) {
    const std::int8_t* multiples = &bytes_[row * stride_];
    const float factor = value * step_after(multiples, width_);
    for (std::size_t y = 0; y < width_; ++y) out[y] += factor * static_cast<float>(multiples[y]);
  } else {
    kernels().add(out, &dense_[row * width_], value, width_);
  }
}

}  // namespace tagline::learn

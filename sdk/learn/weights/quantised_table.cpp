// The quantised form of a WeightTable. A file has the rows in the order of their short keys, each
// as
//   the key's distance from the one before, in Rice's code,
//   in gamma codes, its step's exponent less the usual one, its number of weights, and the bits of
//   a gap and of a multiple,
//   and for each weight, in those bits, the columns skipped before it and its multiple of the step.
#include <algorithm>
#include <cmath>
#include <map>
#include <tagline/learn/weights/weight_table.hpp>

#include "weights/bit_stream.hpp"

namespace tagline::learn {
namespace {

constexpr int max_multiple = 127;
constexpr int usual_multiple_bits = 5;
constexpr int max_exponent = 100;

int low_bits_of_distance(std::size_t rows) {
  return short_key_bits - static_cast<int>(std::bit_width(rows));
}

// The least e for which 2^e is at least `size`.
int exponent_above(float size) {
  const auto bits = std::bit_cast<std::uint32_t>(std::clamp(size, 0x1p-100F, 0x1p100F));
  return static_cast<int>((bits - 1) >> 23) - 126;
}

float power_of_two(std::int64_t exponent) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(exponent + 127) << 23);
}

}  // namespace

bool WeightTable::Builder::add_quantised(std::uint64_t key, std::span<const float> weights,
                                         float least_step) {
  float most = 0;
  for (const float weight : weights) most = std::max(most, std::abs(weight));
  if (most == 0 || short_keys_.contains(short_key(key))) return false;
  const int exponent = exponent_above(std::max(least_step, most / max_multiple));
  const float inverse = power_of_two(-exponent);
  const std::size_t first = multiples_.size();
  multiples_.resize(first + weights.size());
  std::size_t past = first;
  // Which weights are kept cannot be predicted, so each is written, and only those are counted.
  for (std::uint32_t gap = 0; const float weight : weights) {
    const float multiple = std::min<float>(max_multiple, std::abs(weight) * inverse) + 0.5F;
    const auto value = static_cast<int>(std::copysign(multiple, weight));
    multiples_[past] = {gap, value};
    past += value != 0 ? 1 : 0;
    gap = value != 0 ? 0 : gap + 1;
  }
  multiples_.resize(past);
  if (multiples_.size() == first) return false;
  short_keys_.insert(short_key(key), 0);
  quantised_.push_back({key >> dropped_bits, first, multiples_.size() - first, exponent});
  return true;
}

void WeightTable::Builder::save_quantised(BlobWriter& blob) {
  std::ranges::sort(quantised_, {}, &QuantisedRow::key);
  std::map<int, std::size_t> exponents{{0, 0}};
  for (const QuantisedRow& row : quantised_) ++exponents[row.exponent];
  const int usual =
      std::ranges::max_element(exponents, {}, [](auto& each) { return each.second; })->first;

  BitWriter out;
  const int low_bits = low_bits_of_distance(quantised_.size());
  std::uint64_t next_key = 0;
  for (const auto& [key, first, count, exponent] : quantised_) {
    out.rice(key - std::exchange(next_key, key + 1), low_bits);
    out.gamma(zigzag(exponent - usual));
    out.gamma(static_cast<std::uint32_t>(count - 1));
    const auto weights = std::span(multiples_).subspan(first, count);
    std::uint32_t gaps = 0;
    std::uint32_t sizes = 0;
    for (const auto [gap, multiple] : weights) {
      gaps |= gap;
      sizes |= zigzag(multiple);
    }
    const int gap_bits = static_cast<int>(std::bit_width(gaps));
    const int multiple_bits = static_cast<int>(std::bit_width(sizes));
    out.gamma(gap_bits);
    out.gamma(zigzag(multiple_bits - usual_multiple_bits));
    for (const auto [gap, multiple] : weights)
      out.bits(std::uint64_t{zigzag(multiple)} << gap_bits | gap, gap_bits + multiple_bits);
  }
  blob.value(quantised_mark);
  blob.value(static_cast<std::uint32_t>(quantised_.size()));
  blob.value<std::int32_t>(usual);
  blob.array(out.finish());
}

void WeightTable::unpack(BlobReader& blob) {
  const auto rows = blob.value<std::uint32_t>();
  const std::int64_t usual = blob.value<std::int32_t>();
  const auto bits = blob.array<std::uint8_t>();
  BlobReader::require(rows <= bits.size());

  // A row that fits a cache line is added with no branch, which is faster than any few entries.
  constexpr std::size_t cache_line = 64;
  const bool is_narrow = width_ < cache_line;
  stride_ = is_narrow ? std::bit_ceil(width_ + sizeof(float)) : width_ + sizeof(float);
  index_.homes = static_cast<std::uint32_t>(std::size_t{rows} * 3 / 2);
  index_.key_mask = ~std::uint64_t{0} << dropped_bits;
  const auto own = std::make_shared<Unpacked>();
  own->slots.reserve(index_.homes + 256);
  own->slots.resize(index_.homes);
  own->bytes.resize(is_narrow ? rows * stride_ : 0);

  BitReader in(bits);
  const int low_bits = low_bits_of_distance(rows);
  std::uint64_t next_key = 0;
  std::size_t next_slot = 0;
  Row dense_rows = 0;
  for (std::uint32_t left = rows; left > 0; --left) {
    const std::uint64_t key = next_key + in.rice(low_bits);
    const std::int64_t exponent = usual + from_zigzag(in.gamma());
    const std::size_t count = in.gamma() + 1;
    const std::uint32_t gap_bits = in.gamma();
    const std::uint32_t multiple_bits = usual_multiple_bits + from_zigzag(in.gamma());
    BlobReader::require(gap_bits < 32 && multiple_bits <= 8 && count <= width_ && key >= next_key &&
                        key >> short_key_bits == 0 && std::abs(exponent) <= max_exponent &&
                        own->entries.size() < sparse_flag);
    next_key = key + 1;
    const float step = power_of_two(exponent);
    const auto read_weights = [&](const auto& take) {
      std::size_t next = 0;
      in.for_each_field(count, gap_bits + multiple_bits, [&, width = width_](std::uint64_t word) {
        const std::size_t column = next + word % (std::uint64_t{1} << gap_bits);
        BlobReader::require(column < width);
        take(column,
             static_cast<std::int8_t>(from_zigzag((word >> gap_bits) % (1U << multiple_bits))));
        next = column + 1;
      });
    };

    if (is_narrow || count * 16 > width_) {
      place(own->slots, {key << dropped_bits, dense_rows}, index_.homes, next_slot);
      if (!is_narrow) own->bytes.resize(own->bytes.size() + stride_);
      std::int8_t* row = &own->bytes[dense_rows++ * stride_];
      read_weights([row](std::size_t column, std::int8_t multiple) { row[column] = multiple; });
      std::memcpy(row + width_, &step, sizeof step);
      continue;
    }
    place(own->slots, {key << dropped_bits, sparse_flag + static_cast<Row>(own->entries.size())},
          index_.homes, next_slot);
    std::size_t last = 0;
    read_weights([&](std::size_t column, std::int8_t multiple) {
      Entry::append(step * multiple, column - std::exchange(last, column), own->entries);
    });
    own->entries.back().end_row();
  }
  finish(own->slots, index_.homes);
  index_.slots = own->slots;
  bytes_ = own->bytes;
  entries_ = own->entries;
  unpacked_ = own;
}

}  // namespace tagline::learn

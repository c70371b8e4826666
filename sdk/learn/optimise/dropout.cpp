#include "optimise/dropout.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tagline::learn {
namespace {

constexpr double default_dropout = 0.1;

std::uint8_t in_256ths(double chance) { return static_cast<std::uint8_t>(chance * 256); }

}  // namespace

Dropout::Dropout(const Examples& examples, const Objective& objective)
    : Dropout(objective.dropout.value_or(default_dropout)) {
  set_row_count(examples.rows());
  if (!objective.hides_rare_features) return;
  hides_any_ = true;
  const std::vector<std::uint32_t> counts = examples.counts();
  for (std::size_t row = 0; row < chances_.size(); ++row) {
    if (counts[row] > 0) chances_[row] = in_256ths(share_ + (1 - share_) / (1 + counts[row]));
  }
}

void Dropout::set_row_count(std::size_t rows) { chances_.resize(rows, in_256ths(share_)); }

void Dropout::hide(RowLists& features, Random& random) const {
  if (!hides_any_) {  // the shuffles that follow are the same at any share
    for (std::size_t i = 0; i < features.rows.size(); i += 8) random.next();
    return;
  }
  std::uint64_t bits = 0;
  std::size_t kept = 0;
  std::size_t i = 0;
  for (std::size_t& past : features.starts) {
    for (; i < past; ++i) {
      bits = i % 8 == 0 ? random.next() : bits >> 8;
      const std::uint32_t row = features.rows[i];
      features.rows[kept] = row;
      if (!features.values.empty()) features.values[kept] = features.values[i];
      kept += (bits & 0xFF) >= chances_[row] ? 1 : 0;
    }
    past = kept;
  }
  features.rows.resize(kept);
  if (!features.values.empty()) features.values.resize(kept);
}

void Dropout::hide(std::span<float> numbers, Random& random) const {
  const std::uint8_t chance = in_256ths(share_);
  for (std::size_t first = 0; first < numbers.size() && chance > 0; first += 8) {
    const auto draws = std::bit_cast<std::array<std::uint8_t, 8>>(random.next());
    const std::size_t count = std::min(draws.size(), numbers.size() - first);
    for (std::size_t i = 0; i < count; ++i)
      numbers[first + i] *= static_cast<float>(draws[i] >= chance);
  }
}

void Dropout::rescale(Matrix& scores) const {
  if (share_ > 0) scores.add(scores, static_cast<float>(share_ / (1 - share_)));
}

}  // namespace tagline::learn

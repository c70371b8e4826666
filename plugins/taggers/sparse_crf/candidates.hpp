// The labels that a unit may take: those that training saw with the same string.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/blob.hpp>
#include <tagline/layer.hpp>
#include <tagline/learn/lattice/lattice.hpp>
#include <vector>

namespace tagline::sparse_crf {

// For a unit with no candidates, and for gold that nobody knows.
inline constexpr learn::Label unknown = 0;

class Candidates {
 public:
  struct Tables {
    // For each string of each layer, the `max_count` commonest of the units' `gold` labels.
    Tables(std::span<const Layer> layers, std::span<const learn::Label> gold,
           std::size_t max_count);
    void save(BlobWriter& blob) const;

    std::vector<std::uint64_t> keys;  // sorted
    std::vector<std::uint32_t> starts{0};
    std::vector<learn::Label> labels;
  };

  static constexpr std::size_t max_allowed = 256;

  Candidates() = default;
  explicit Candidates(const Tables& tables)
      : keys_(tables.keys), starts_(tables.starts), labels_(tables.labels) {}
  Candidates(BlobReader& blob, std::size_t label_count);

  // The commonest first, by the first layer whose string at the unit is known; else just `unknown`.
  std::span<const learn::Label> at(std::span<const Layer> layers, std::uint32_t unit) const;

 private:
  std::span<const std::uint64_t> keys_;
  std::span<const std::uint32_t> starts_;
  std::span<const learn::Label> labels_;
};

}  // namespace tagline::sparse_crf

#pragma once

#include <cstdint>
#include <span>
#include <tagline/blob.hpp>
#include <tagline/learn/lattice/label_set.hpp>

namespace tagline::maxent {

using namespace learn;

// The labels that each frequent word had in training.
class TagDictionary {
 public:
  // Enters the words that occur at least `min_count` times.
  static void save(Layer words, const Gold& gold, std::uint32_t min_count, BlobWriter& blob);

  TagDictionary() = default;
  TagDictionary(BlobReader& blob, std::uint32_t label_count);

  // By the word's hash. None if it was not entered.
  std::span<const Label> labels_of(std::uint64_t word) const;

 private:
  // An entry for each pair of a word and a label, in rising order.
  std::span<const std::uint64_t> words_;
  std::span<const Label> labels_;
};

}  // namespace tagline::maxent

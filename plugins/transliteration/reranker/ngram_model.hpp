// An n-gram model with interpolated, modified Kneser-Ney smoothing. Tokens are hashes.
//   P(token | context) = share(context token) + rest(context) * P(token | the context's tail)
// Below the empty context lies a uniform choice among the tokens seen and one for all the unseen.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/hash_table.hpp>
#include <vector>

namespace tagline::reranker {

using Tokens = std::vector<std::uint64_t>;

class NgramModel {
 public:
  static constexpr std::size_t highest_order = 10;

  struct Gram {
    std::uint64_t key = 0;  // 0 in an empty cell
    float share = 0;
    float rest = 0;
  };

  // The slots of a HashTable.
  static std::vector<Gram> estimate(std::span<const Tokens> sequences, std::size_t order);

  NgramModel() = default;
  // Borrows the table, and throws if it is damaged.
  NgramModel(std::span<const Gram> table, std::size_t order);

  // Of the tokens and then the end.
  float log_probability(std::span<const std::uint64_t> tokens) const;

 private:
  HashTable<Gram> table_;
  std::size_t order_ = 1;
  const Gram* empty_ = nullptr;  // its `share` is the uniform probability
  const Gram* start_ = nullptr;
};

}  // namespace tagline::reranker

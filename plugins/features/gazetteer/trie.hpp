// A trie with no pointers. A node is the hash of the pieces that lead to it, so a step down needs
// no memory, and one look-up says which lists end an entry there and whether any entry goes on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tagline/blob.hpp>
#include <vector>

namespace tagline::gazetteer {

using Node = std::uint64_t;
inline constexpr Node root = 0;

// The finaliser of SplitMix64 makes the result depend on the order of the pieces.
inline Node descend(Node node, std::span<const std::uint64_t> pieces) {
  for (const std::uint64_t piece : pieces) {
    node += piece;
    node = (node ^ (node >> 30)) * 0xBF58476D1CE4E5B9;
    node = (node ^ (node >> 27)) * 0x94D049BB133111EB;
    node ^= node >> 31;
  }
  return node;
}

// One fact about a node: the node's high 52 bits, then a list's number or `goes_on`. Among two
// million facts, a look-up finds a false one less than once in two thousand million times.
using Fact = std::uint64_t;
inline constexpr Fact list_mask = 0xFFF;
inline constexpr std::uint32_t goes_on = list_mask;
inline constexpr std::uint32_t max_lists = goes_on;

inline std::uint32_t list_of(Fact fact) { return fact & list_mask; }

class TrieWriter {
 public:
  void add(std::span<const std::uint64_t> pieces, std::uint32_t list);
  void write(BlobWriter& blob);

 private:
  std::vector<Fact> facts_;
};

// Used in place, in the model file.
class Trie {
 public:
  Trie() = default;
  explicit Trie(BlobReader& blob);

  // Empty if no entry begins so. `goes_on` comes last.
  std::span<const Fact> facts_of(Node node) const {
    const std::size_t bucket = node >> shift_;
    // Clamping here spares `load` a pass over the whole table.
    std::size_t past = std::min<std::size_t>(bucket_starts_[bucket + 1], facts_.size());
    std::size_t first = std::min<std::size_t>(bucket_starts_[bucket], past);
    const auto is_other = [&](std::size_t at) { return (facts_[at] ^ node) > list_mask; };
    while (first < past && is_other(first)) ++first;
    while (first < past && is_other(past - 1)) --past;
    return facts_.subspan(first, past - first);
  }

  void prefetch(Node node) const {
    __builtin_prefetch(facts_.data() +
                       std::min<std::size_t>(bucket_starts_[node >> shift_], facts_.size()));
  }

  std::size_t bytes() const { return facts_.size_bytes() + bucket_starts_.size_bytes(); }

 private:
  std::span<const Fact> facts_;                   // sorted
  std::span<const std::uint32_t> bucket_starts_;  // a bucket is the facts with the same top bits
  int shift_ = 0;
};

}  // namespace tagline::gazetteer

#include "trie.hpp"

#include <bit>
#include <numeric>

namespace tagline::gazetteer {
namespace {

// Leaves as many top bits as it takes to number the buckets, of which there are a power of two.
int shift_for(std::size_t bucket_count) { return 64 - std::countr_zero(bucket_count); }

}  // namespace

void TrieWriter::add(std::span<const std::uint64_t> pieces, std::uint32_t list) {
  Node node = root;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    node = descend(node, pieces.subspan(i, 1));
    facts_.push_back((node & ~list_mask) | (i + 1 == pieces.size() ? list : goes_on));
  }
}

void TrieWriter::write(BlobWriter& blob) {
  std::ranges::sort(facts_);
  facts_.erase(std::ranges::unique(facts_).begin(), facts_.end());

  const std::size_t bucket_count = std::bit_floor(std::max<std::size_t>(facts_.size(), 2));
  std::vector<std::uint32_t> bucket_starts(bucket_count + 1);
  for (const Fact fact : facts_) ++bucket_starts[(fact >> shift_for(bucket_count)) + 1];
  std::partial_sum(bucket_starts.begin(), bucket_starts.end(), bucket_starts.begin());
  blob.array(facts_);
  blob.array(bucket_starts);
}

Trie::Trie(BlobReader& blob)
    : facts_(blob.array<Fact>()), bucket_starts_(blob.array<std::uint32_t>()) {
  BlobReader::require(bucket_starts_.size() > 2 && std::has_single_bit(bucket_starts_.size() - 1));
  shift_ = shift_for(bucket_starts_.size() - 1);
}

}  // namespace tagline::gazetteer

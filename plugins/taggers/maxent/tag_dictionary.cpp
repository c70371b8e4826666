#include "tag_dictionary.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

namespace tagline::maxent {

void TagDictionary::save(Layer words, const Gold& gold, std::uint32_t min_count, BlobWriter& blob) {
  std::vector<std::uint32_t> counts(words.dictionary().size());
  for (const auto unit : words.view().units()) ++counts[words.label(unit)];
  std::set<std::pair<std::uint64_t, Label>> entries;
  for (const auto unit : words.view().units()) {
    if (counts[words.label(unit)] >= min_count) entries.insert({words.hash(unit), gold[unit]});
  }
  std::vector<std::uint64_t> hashes;
  std::vector<Label> labels;
  for (const auto& [hash, label] : entries) {
    hashes.push_back(hash);
    labels.push_back(label);
  }
  blob.array(hashes);
  blob.array(labels);
}

TagDictionary::TagDictionary(BlobReader& blob, std::uint32_t label_count)
    : words_(blob.array<std::uint64_t>()), labels_(blob.array<Label>()) {
  BlobReader::require(words_.size() == labels_.size());
  for (std::size_t i = 0; i < words_.size(); ++i) {
    BlobReader::require(
        labels_[i] < label_count &&
        (i == 0 || std::pair(words_[i - 1], labels_[i - 1]) < std::pair(words_[i], labels_[i])));
  }
}

std::span<const Label> TagDictionary::labels_of(std::uint64_t word) const {
  const auto found = std::ranges::equal_range(words_, word);
  return labels_.subspan(found.begin() - words_.begin(), found.size());
}

}  // namespace tagline::maxent

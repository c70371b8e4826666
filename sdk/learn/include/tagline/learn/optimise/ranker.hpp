// A log-linear choice among a few candidates, each with features of its own:
//   P(candidate) is proportional to exp(its prior + the sum of its features' weights).
// A feature is a key, and has one weight.
#pragma once

#include <span>
#include <tagline/abilities.hpp>
#include <tagline/hash_table.hpp>
#include <tagline/learn/features/examples.hpp>
#include <vector>

namespace tagline::learn {

// Add a candidate's features, then call end_candidate.
class Choice {
 public:
  void clear() {
    keys_.clear();
    ends_.clear();
    priors_.clear();
  }
  // The feature that is the conjunction of these numbers or hashes.
  void add(auto... parts) { keys_.push_back(key_of(parts...)); }
  void end_candidate(float prior = 0) {
    ends_.push_back(keys_.size());
    priors_.push_back(prior);
  }

  std::size_t size() const { return ends_.size(); }
  std::span<const std::uint64_t> keys(std::size_t candidate) const {
    return std::span(keys_)
        .first(ends_[candidate])
        .subspan(candidate > 0 ? ends_[candidate - 1] : 0);
  }
  float prior(std::size_t candidate) const { return priors_[candidate]; }

  // It is part of the model format.
  static std::uint64_t key_of(auto... parts) {
    std::uint64_t key = 0x6A09E667F3BCC908;
    ((key = mix(key, static_cast<std::uint64_t>(parts))), ...);
    return key;
  }

 private:
  std::vector<std::uint64_t> keys_;
  std::vector<std::size_t> ends_;
  std::vector<float> priors_;
};

class Ranker {
 public:
  class Trainer;

  Ranker() = default;
  explicit Ranker(BlobReader& blob) : weights_(blob.array<Slot>()) {}

  // Of equals, the first. There is at least one candidate.
  std::size_t best(const Choice& choice) const;

 private:
  struct [[gnu::packed]] Slot {
    std::uint64_t key = 0;
    float weight = 0;
  };

  HashTable<Slot> weights_;
};

class Ranker::Trainer {
 public:
  void add(const Choice& choice, std::size_t right);
  // Maximises the likelihood by AdaGrad with dropout, and writes what Ranker reads.
  void train(const Training& training, BlobWriter& blob) const;

 private:
  KeyTable numbers_;
  std::vector<std::uint64_t> keys_;
  RowLists features_;  // for each candidate of each choice
  std::vector<float> priors_;
  std::vector<std::uint8_t> is_right_;
  std::vector<Indices> choices_;  // each as its candidates
};

}  // namespace tagline::learn

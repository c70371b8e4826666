#pragma once

#include <cstdint>
#include <span>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/optimise/trainers.hpp>
#include <vector>

namespace tagline::crf {

using namespace learn;

// The training tokens that a model gets wrong or is unsure of, and what features would gain there.
class ErrorSample {
 public:
  // A feature at one of the errors.
  struct Firing {
    std::uint64_t key;
    std::uint32_t error;
  };

  // If there are more than `max_count`, it takes a seeded sample.
  ErrorSample(const Examples& examples, const Matrix& weights, Loss& loss, std::size_t max_count,
              std::uint64_t seed);

  // At most `max_count` of them, evenly spaced.
  ErrorSample thinned(std::uint32_t max_count) const;

  std::uint32_t size() const { return static_cast<std::uint32_t>(sites_.size()); }
  Site site(std::uint32_t error) const { return sites_[error]; }

  // For each firing, the gain of its feature; 0 if that has fewer firings than `min_count`.
  // `firsts` gets one firing of each of the others.
  std::vector<float> gains(std::span<const Firing> firings, std::uint32_t min_count,
                           std::vector<std::uint32_t>& firsts) const;

 private:
  explicit ErrorSample(std::size_t labels) : slopes_(0, labels) {}

  // Replaces an error, or with place == size() adds one.
  void set(std::size_t place, Site site, std::span<const float> slope);
  float gain(std::span<const std::uint32_t> errors, Matrix& sum,
             std::vector<float>& probabilities) const;

  std::vector<Site> sites_;
  std::vector<Label> right_labels_;
  Matrix slopes_;  // for each error: the labels' marginals, less 1 at the right one
};

}  // namespace tagline::crf

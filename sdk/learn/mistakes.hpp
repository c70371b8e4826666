#pragma once

#include <cstdint>
#include <span>
#include <tagline/learn/extractor.hpp>
#include <tagline/learn/trainers.hpp>
#include <vector>

namespace tagline::learn {

// The training tokens that a model gets wrong or is unsure of, and what features would gain there.
class Mistakes {
 public:
  // A feature at one of the mistakes.
  struct Firing {
    std::uint64_t key;
    std::uint32_t mistake;
  };

  // If there are more than `most`, it takes a seeded sample.
  Mistakes(const Examples& examples, const Matrix& weights, Loss& loss, std::size_t most,
           std::uint64_t seed);

  // At most `most` of them, evenly spaced.
  Mistakes thinned(std::uint32_t most) const;

  std::uint32_t size() const { return static_cast<std::uint32_t>(sites_.size()); }
  Site site(std::uint32_t mistake) const { return sites_[mistake]; }

  // For each firing, the gain of its feature; 0 if that has fewer firings than `least`.
  // `firsts` gets one firing of each of the others.
  std::vector<float> gains(std::span<const Firing> firings, std::uint32_t least,
                           std::vector<std::uint32_t>& firsts) const;

 private:
  explicit Mistakes(std::size_t labels) : slopes_(0, labels) {}

  // Replaces a mistake, or with place == size() adds one.
  void set(std::size_t place, Site site, std::span<const float> slope);
  float gain(std::span<const std::uint32_t> mistakes, Matrix& sum,
             std::vector<float>& probabilities) const;

  std::vector<Site> sites_;
  std::vector<Label> right_labels_;
  Matrix slopes_;  // for each mistake: the labels' marginals, less 1 at the right one
};

}  // namespace tagline::learn

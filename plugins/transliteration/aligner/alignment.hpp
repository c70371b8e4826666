// Monotone many-to-many alignment. A link joins some source symbols to some target symbols, and an
// alignment splits a pair into links. Its weight is the product, over its links, of
//   P(link) * exp(-penalty * (the link's symbols - 2)).
// Without the penalty, EM prefers long links, as they take fewer factors.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::aligner {

// Symbols are given as their hashes.
struct Pair {
  std::vector<std::uint64_t> source;
  std::vector<std::uint64_t> target;
};

struct LinkRules {
  std::uint32_t max_source = 1;
  std::uint32_t max_target = 1;
  double penalty = 0;
};

struct Piece {
  Range source;
  Range target;
};

inline std::uint32_t size_of(Piece piece) {
  return piece.source.end - piece.source.begin + piece.target.end - piece.target.begin;
}

// A lattice grows with the product of the two lengths, so longer pairs are not aligned.
inline constexpr std::size_t longest_side = 100;

std::uint64_t link_key(const Pair& pair, Piece piece);

// The alignment of greatest weight; empty if there is none.
std::vector<Piece> best_alignment(const Pair& pair, const LinkRules& rules,
                                  const std::function<double(Piece)>& log_probability);

// Estimates P(link) by expectation maximisation, from a uniform start.
class LinkEstimator {
 public:
  struct Link {
    std::uint64_t key;
    double prior;  // the factor that the penalty gives
    double probability = 1;
    double count = 0;  // expected, in the last step
  };

  LinkEstimator(std::span<const Pair> pairs, const LinkRules& rules);

  // One round. Returns the log-likelihood under the probabilities that it began with.
  double step();
  const std::vector<Link>& links() const { return links_; }

 private:
  // Node i * (target size + 1) + j stands for the first i source and j target symbols.
  struct Edge {
    std::uint16_t from;
    std::uint16_t to;
    std::uint32_t link;
  };

  double add_counts(std::span<const Edge> edges);

  std::vector<Link> links_;
  std::vector<Edge> edges_;             // of one pair after another, each in the order of `from`
  std::vector<std::size_t> starts_{0};  // of the pairs that can be aligned
  // A product of a hundred small factors needs this range.
  std::vector<long double> alpha_;
  std::vector<long double> beta_;
};

}  // namespace tagline::aligner

#include "alignment.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <tagline/hash_table.hpp>
#include <tagline/learn/math/key_table.hpp>

namespace tagline::aligner {
namespace {

bool can_align(std::size_t source, std::size_t target, const LinkRules& rules) {
  return source <= target * rules.max_source && target <= source * rules.max_target;
}

double log_prior(Piece piece, const LinkRules& rules) {
  return -rules.penalty * (size_of(piece) - 2);
}

// Calls visit(from, to, piece) for each edge that is on some alignment, in the order of `from`.
template <class Visit>
void for_each_edge(const Pair& pair, const LinkRules& rules, const Visit& visit) {
  if (std::max(pair.source.size(), pair.target.size()) > longest_side) return;
  const auto sources = static_cast<std::uint32_t>(pair.source.size());
  const auto targets = static_cast<std::uint32_t>(pair.target.size());
  const auto node = [&](std::uint32_t i, std::uint32_t j) {
    return static_cast<std::uint16_t>(i * (targets + 1) + j);
  };
  for (const auto i : Indices(0, sources)) {
    for (const auto j : Indices(0, targets)) {
      if (!can_align(i, j, rules)) continue;
      for (const auto k : Indices(i + 1, std::min(i + rules.max_source, sources) + 1)) {
        for (const auto l : Indices(j + 1, std::min(j + rules.max_target, targets) + 1)) {
          if (!can_align(sources - k, targets - l, rules)) continue;
          visit(node(i, j), node(k, l), Piece{{i, k}, {j, l}});
        }
      }
    }
  }
}

}  // namespace

std::uint64_t link_key(const Pair& pair, Piece piece) {
  std::uint64_t key = piece.source.end - piece.source.begin;
  for (auto i = piece.source.begin; i < piece.source.end; ++i) key = mix(key, pair.source[i]);
  for (auto j = piece.target.begin; j < piece.target.end; ++j) key = mix(key, pair.target[j]);
  return key;
}

std::vector<Piece> best_alignment(const Pair& pair, const LinkRules& rules,
                                  const std::function<double(Piece)>& log_probability) {
  struct Best {
    double score = -std::numeric_limits<double>::infinity();
    std::size_t from = 0;
    Piece piece{};
  };
  std::vector<Best> best{{.score = 0}};
  for_each_edge(pair, rules, [&](std::size_t from, std::size_t to, Piece piece) {
    best.resize(std::max(best.size(), to + 1));
    const double score = best[from].score + log_probability(piece) + log_prior(piece, rules);
    if (score > best[to].score) best[to] = {score, from, piece};
  });
  std::vector<Piece> pieces;
  if (std::isinf(best.back().score)) return pieces;
  for (auto node = best.size() - 1; node > 0; node = best[node].from) {
    pieces.push_back(best[node].piece);
  }
  std::ranges::reverse(pieces);
  return pieces;
}

LinkEstimator::LinkEstimator(std::span<const Pair> pairs, const LinkRules& rules) {
  learn::KeyTable numbers;
  for (const Pair& pair : pairs) {
    for_each_edge(pair, rules, [&](std::uint16_t from, std::uint16_t to, Piece piece) {
      const std::uint64_t key = link_key(pair, piece);
      const auto add_link = [&] { links_.push_back({key, std::exp(log_prior(piece, rules))}); };
      edges_.push_back({from, to, numbers.number(key, add_link)});
    });
    if (edges_.size() > starts_.back()) starts_.push_back(edges_.size());
  }
  for (Link& link : links_) link.probability = 1 / static_cast<double>(links_.size());
}

double LinkEstimator::step() {
  for (Link& link : links_) link.count = 0;
  double likelihood = 0;
  for (std::size_t i = 0; i + 1 < starts_.size(); ++i) {
    likelihood += add_counts(std::span(edges_).subspan(starts_[i], starts_[i + 1] - starts_[i]));
  }
  double total = 0;
  for (const Link& link : links_) total += link.count;
  // The floor keeps the arithmetic clear of subnormal numbers, which are very slow.
  for (Link& link : links_) link.probability = std::max(link.count / total, 1e-30);
  return likelihood;
}

// alpha[to] = sum over edges of alpha[from] * weight, and beta likewise from the end.
// An edge's posterior is alpha[from] * weight * beta[to] / Z, where Z = alpha[end].
double LinkEstimator::add_counts(std::span<const Edge> edges) {
  const auto weight = [&](Edge edge) {
    return links_[edge.link].probability * links_[edge.link].prior;
  };
  const std::size_t end = edges.back().to;
  alpha_.assign(end + 1, 0);
  alpha_[0] = 1;
  for (const Edge edge : edges) alpha_[edge.to] += alpha_[edge.from] * weight(edge);
  beta_.assign(end + 1, 0);
  beta_[end] = 1 / alpha_[end];
  for (const Edge edge : std::views::reverse(edges)) {
    const long double onward = weight(edge) * beta_[edge.to];
    beta_[edge.from] += onward;
    links_[edge.link].count += static_cast<double>(alpha_[edge.from] * onward);
  }
  return static_cast<double>(std::log(alpha_[end]));
}

}  // namespace tagline::aligner

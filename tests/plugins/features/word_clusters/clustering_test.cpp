#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "exchange.hpp"
#include "hierarchy.hpp"

namespace tagline::word_clusters {
namespace {

constexpr Word vocabulary = 20;
constexpr Cluster cluster_count = 7;

// Skewed, and with words that follow themselves.
std::vector<Word> random_text(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Word> text(vocabulary);
  std::iota(text.begin(), text.end(), 0);
  while (text.size() < 300) text.push_back(std::min(random() % vocabulary, random() % vocabulary));
  return text;
}

// Token by token, from the model's definition.
double log_likelihood(std::span<const Word> text, std::span<const Cluster> clusters) {
  std::map<Word, double> words;
  std::map<Cluster, double> sizes;
  std::map<std::pair<Cluster, Cluster>, double> pairs;
  const auto pair_at = [&](std::size_t at) {
    return std::pair(clusters[text[(at + text.size() - 1) % text.size()]], clusters[text[at]]);
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    ++words[text[at]];
    ++sizes[clusters[text[at]]];
    ++pairs[pair_at(at)];
  }
  double sum = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto pair = pair_at(at);
    sum += std::log(pairs[pair] / sizes[pair.first] * words[text[at]] / sizes[pair.second]);
  }
  return sum;
}

Exchange converged(std::span<const Word> text) {
  Exchange exchange(text, vocabulary, cluster_count);
  for (double before = log_likelihood(text, exchange.clusters()); exchange.pass() > 0;) {
    const double after = log_likelihood(text, exchange.clusters());
    EXPECT_GT(after, std::exchange(before, after));
  }
  return exchange;
}

TEST(Exchange, EndsWhereNoMoveOfOneWordMakesTheTextLikelier) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const auto text = random_text(seed);
    const Exchange exchange = converged(text);
    const double reached = log_likelihood(text, exchange.clusters());
    for (Word word = 0; word < vocabulary; ++word) {
      std::vector<Cluster> moved(exchange.clusters().begin(), exchange.clusters().end());
      for (moved[word] = 0; moved[word] < cluster_count; ++moved[word]) {
        EXPECT_LE(log_likelihood(text, moved), reached + 1e-5);
      }
    }
  }
}

std::vector<Cluster> merged(std::vector<Cluster> clusters, Cluster kept, Cluster gone) {
  std::ranges::replace(clusters, gone, kept);
  return clusters;
}

TEST(Hierarchy, MatchesMergingByExhaustiveSearch) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const auto text = random_text(seed);
    const Exchange exchange = converged(text);
    std::vector<Cluster> clusters(exchange.clusters().begin(), exchange.clusters().end());
    std::vector<std::string> word_paths(vocabulary);
    for (std::set live(clusters.begin(), clusters.end()); live.size() > 1;) {
      std::map<double, std::pair<Cluster, Cluster>> merges;
      for (const Cluster a : live) {
        for (const Cluster b : live) {
          if (a < b) merges[log_likelihood(text, merged(clusters, a, b))] = {a, b};
        }
      }
      const auto [kept, gone] = merges.rbegin()->second;
      for (Word word = 0; word < vocabulary; ++word) {
        if (clusters[word] == kept) word_paths[word].insert(0, "0");
        if (clusters[word] == gone) word_paths[word].insert(0, "1");
      }
      clusters = merged(clusters, kept, gone);
      live.erase(gone);
    }
    const auto paths = paths_of(exchange.pairs());
    for (Word word = 0; word < vocabulary; ++word) {
      EXPECT_EQ(paths[exchange.clusters()[word]], word_paths[word]);
    }
  }
}

}  // namespace
}  // namespace tagline::word_clusters

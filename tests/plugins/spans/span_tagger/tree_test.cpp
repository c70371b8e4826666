#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>
#include <tagline/labels/spans.hpp>

#include "plugins/spans/span_tagger/candidates.hpp"

namespace tagline::span_tagger {
namespace {

constexpr Columns two_types{2};

learn::Matrix random_matrix(std::size_t rows, std::mt19937& random) {
  learn::Matrix matrix(rows, two_types.size());
  std::normal_distribution<float> normal;
  for (std::size_t row = 0; row < rows; ++row) {
    for (float& weight : matrix[row]) weight = normal(random);
  }
  return matrix;
}

using Pair = std::pair<int, std::uint32_t>;  // a parent, or -1, and its child

// The parent of each span in a set, or nothing if two cross.
std::optional<std::vector<Pair>> parents_in(unsigned set, const std::vector<Span>& spans) {
  std::vector<Pair> pairs;
  for (std::uint32_t child = 0; child < spans.size(); ++child) {
    if ((set >> child & 1) == 0) continue;
    int parent = -1;
    for (std::uint32_t other = 0; other < child; ++other) {
      if ((set >> other & 1) == 0 || spans[other].end <= spans[child].begin) continue;
      if (spans[other].end < spans[child].end) return std::nullopt;
      parent = static_cast<int>(other);
    }
    pairs.emplace_back(parent, child);
  }
  return pairs;
}

double score_of(const std::vector<Pair>& pairs, const std::vector<Span>& spans,
                const std::vector<float>& scores, const learn::Matrix& nesting) {
  double score = 0;
  for (const auto& [parent, child] : pairs) {
    const Span own = spans[child];
    const auto row = nesting[parent < 0 ? 2 : spans[parent].type];
    const int block =
        parent < 0 ? 0 : (spans[parent].begin == own.begin) + 2 * (spans[parent].end == own.end);
    score += scores[child] + row[3 * block + own.type] + row[3 * block + 2];
  }
  return score;
}

TEST(Tree, AgreesWithBruteForce) {
  std::mt19937 random(1);
  Tree tree;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Span> spans;
    for (int i = 0; i < trial % 12; ++i) {
      const std::uint32_t begin = random() % 6;
      const Span span{begin, begin + 1 + static_cast<std::uint32_t>(random() % 4),
                      static_cast<std::uint32_t>(random() % 2)};
      if (std::ranges::count(spans, span) == 0) spans.push_back(span);
    }
    labels::sort_outside_in(spans);
    std::vector<float> scores(spans.size());
    for (float& score : scores) score = std::normal_distribution<float>(0, 2)(random);
    const learn::Matrix nesting = random_matrix(3, random);

    double sum = 0;
    std::pair<double, unsigned> best{0, 0};
    std::map<Pair, double> weights;
    for (unsigned set = 0; set < 1U << spans.size(); ++set) {
      const auto pairs = parents_in(set, spans);
      if (!pairs) continue;
      const double score = score_of(*pairs, spans, scores, nesting);
      sum += std::exp(score);
      best = std::max(best, {score, set});
      for (const Pair& pair : *pairs) weights[pair] += std::exp(score);
    }

    EXPECT_NEAR(tree.solve(Tree::Mode::sum, spans, scores, &nesting, two_types), std::log(sum),
                1e-4);
    std::vector<double> marginals(spans.size());
    for (const auto& [pair, weight] : weights) marginals[pair.second] += weight / sum;
    for (std::size_t i = 0; i < spans.size(); ++i)
      EXPECT_NEAR(tree.marginals()[i], marginals[i], 1e-4);
    EXPECT_EQ(tree.edges().size(), weights.size());
    for (const auto& [parent, child, probability] : tree.edges()) {
      const Pair pair(parent != nullptr ? parent - spans.data() : -1, child);
      EXPECT_NEAR(probability, weights[pair] / sum, 1e-4);
    }

    EXPECT_NEAR(tree.solve(Tree::Mode::max, spans, scores, &nesting, two_types), best.first, 1e-4);
    for (std::size_t i = 0; i < spans.size(); ++i)
      EXPECT_EQ(tree.marginals()[i], best.second >> i & 1);
  }
}

TEST(Candidates, AreTheSpansWhoseTokensScoreEnough) {
  std::mt19937 random(2);
  const learn::Matrix emissions = random_matrix(40, random);
  const auto of = [&](std::uint32_t token, Role role, std::uint32_t type) {
    return value_of(role) * (emissions[token][3 * role + type] + emissions[token][3 * role + 2]);
  };
  constexpr Limits limits{.longest = 3, .floor = -2};
  Candidates candidates(two_types, limits);
  const Span kept{5, 20, 1};
  candidates.find(emissions, {&kept, 1});

  std::size_t next = 0;
  for (std::uint32_t begin = 0; begin < 40; ++begin) {
    for (std::uint32_t end = 40; end > begin; --end) {
      for (const std::uint32_t type : {0, 1}) {
        float score = of(begin, first, type) + of(end - 1, last, type) +
                      (end == begin + 1 ? of(begin, alone, type) : 0);
        for (std::uint32_t token = begin; token < end; ++token) score += of(token, within, type);
        const Span span{begin, end, type};
        if (span != kept && (end - begin > limits.longest || score <= limits.floor)) continue;
        ASSERT_EQ(candidates.spans.at(next), span);
        EXPECT_NEAR(candidates.scores[next], score, 1e-4);
        EXPECT_EQ(candidates.ranges[candidates.range_of[next++]].end, end);
      }
    }
  }
  EXPECT_EQ(next, candidates.spans.size());
}

}  // namespace
}  // namespace tagline::span_tagger

#include "plugins/spans/span_crf/likelihood.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace tagline::span_crf {
namespace {

constexpr std::uint32_t longest_span = 3;

// A sequence with random weights, in which each span has some of four features.
struct RandomCase {
  explicit RandomCase(std::uint32_t seed) : length(1 + seed % 7) {
    std::mt19937 random(seed);
    scores.emissions.reset(length, role_count);
    scores.transitions = &own;
    for (learn::Matrix* matrix : {&scores.emissions, &own}) {
      for (float& cell : matrix->cells()) cell = std::normal_distribution<float>()(random);
    }
    candidates.list(length);
    const auto count = static_cast<std::uint32_t>(candidates.spans().size());
    for (std::uint32_t c = 1; c < count; ++c) {
      sequence.hits.push_back({c, row_of(candidates.spans()[c])});
    }
    sequence.right = {static_cast<std::uint32_t>(random() % count)};
    if (seed % 3 == 0) sequence.right.push_back((sequence.right[0] + 1) % count);
  }

  static std::uint32_t row_of(Range span) { return (span.begin + 2 * span.end) % 4; }

  // By the definition, a token at a time.
  double score_of(Range span) const {
    double score = span.begin < span.end ? own[row_of(span)][0] : 0;
    for (std::uint32_t t = 0; t < length; ++t) {
      const bool is_inside = t >= span.begin && t < span.end;
      score += scores.emissions[t][is_inside ? inside : outside];
      if (is_inside && t == span.begin) score += scores.emissions[t][at_begin];
      if (is_inside && t + 1 == span.end) score += scores.emissions[t][at_end];
    }
    return score;
  }

  std::uint32_t length;
  learn::Matrix own{4, role_count};
  learn::Scores scores;
  Candidates candidates{longest_span};
  Case sequence;
};

TEST(SpanCandidates, MatchEnumeration) {
  for (std::uint32_t seed = 0; seed < 50; ++seed) {
    RandomCase made(seed);
    std::vector<Range> spans{{}};
    for (std::uint32_t begin = 0; begin < made.length; ++begin) {
      for (auto end = begin + 1; end <= made.length && end - begin <= longest_span; ++end) {
        spans.push_back({begin, end});
      }
    }
    double sum = 0;
    for (const Range span : spans) sum += std::exp(made.score_of(span));

    const std::span<double> shares = made.candidates.score(made.scores, made.sequence.hits);
    normalise(shares);
    ASSERT_EQ(shares.size(), spans.size());
    for (const Range span : spans) {
      const auto c = span.end == 0 ? Candidates::none : made.candidates.find(span);
      EXPECT_NEAR(shares[c], std::exp(made.score_of(span)) / sum, 1e-5) << seed;
    }
  }
}

TEST(SpanGradient, MatchesFiniteDifferences) {
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    RandomCase made(seed);
    const Cases no_cases;
    SpanLikelihood likelihood(no_cases, longest_span, seed % 2 * 3.0);
    learn::Matrix slopes(made.length, role_count);
    likelihood.evaluate(made.sequence, made.scores, slopes);
    std::vector<double> own_slopes(made.own.rows());
    for (const Hit hit : made.sequence.hits)
      own_slopes[hit.row] += likelihood.shares()[hit.candidate];

    learn::Matrix unused(made.length, role_count);
    const auto difference = [&](float& weight) {
      const float kept = weight;
      weight = kept + 0.01F;
      const double above = likelihood.evaluate(made.sequence, made.scores, unused);
      weight = kept - 0.01F;
      const double below = likelihood.evaluate(made.sequence, made.scores, unused);
      weight = kept;
      return (above - below) / 0.02;
    };
    for (std::uint32_t t = 0; t < made.length; ++t) {
      for (std::size_t role = 0; role < role_count; ++role) {
        EXPECT_NEAR(slopes[t][role], difference(made.scores.emissions[t][role]), 1e-3) << seed;
      }
    }
    for (std::size_t row = 0; row < made.own.rows(); ++row) {
      EXPECT_NEAR(own_slopes[row], difference(made.own[row][0]), 1e-3) << seed;
    }
  }
}

}  // namespace
}  // namespace tagline::span_crf

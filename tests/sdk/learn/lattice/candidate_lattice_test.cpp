#include <gtest/gtest.h>

#include <cmath>
#include <tagline/learn/lattice/candidate_lattice.hpp>
#include <tagline/learn/math/random.hpp>

namespace tagline::learn {
namespace {

using Slots = std::vector<Label>;

constexpr std::size_t label_count = 40;
constexpr std::size_t feature_count = 6;

struct PlainWeights {
  void add(std::uint32_t row, float value, float* scores) const {
    for (Label y = 0; y < label_count; ++y) scores[y] += value * cells[row * label_count + y];
  }
  std::vector<float> cells;
};

// A random problem, and its exact distribution by enumeration.
class RandomChain : public ::testing::TestWithParam<int> {
 protected:
  RandomChain() : random_(GetParam()) {
    for (std::size_t i = 0; i < feature_count * label_count; ++i) weights.cells.push_back(real());
    for (Label y = 0; y < label_count; ++y) labels_.push_back(y);
    random_.shuffle(labels_);
    for (const auto t : Indices(0, 1 + GetParam() % 4)) {
      chain.candidates.push_back(std::span(labels_).subspan(below(20), 1 + below(11)));
      gold.push_back(below(chain.candidates[t].size()));
      add_list();
      for (Label s = 0; t > 0 && s < chain.candidates[t - 1].size(); ++s) add_list();
    }
  }

  double score(const Slots& path) const {
    double sum = 0;
    std::size_t first_list = 0;
    for (std::size_t t = 0; t < path.size(); ++t) {
      const auto add_sum_of = [&](std::size_t list) {
        for (auto i = chain.features.starts[list]; i < chain.features.starts[list + 1]; ++i) {
          sum += double{chain.features.value(i)} *
                 weights.cells[chain.features.rows[i] * label_count + chain.candidates[t][path[t]]];
        }
      };
      add_sum_of(first_list++);
      if (t == 0) continue;
      add_sum_of(first_list + path[t - 1]);
      first_list += chain.candidates[t - 1].size();
    }
    return sum;
  }

  std::vector<double> all_scores(Slots path = {}) const {
    if (path.size() == gold.size()) return {score(path)};
    std::vector<double> all;
    const std::size_t slots = chain.candidates[path.size()].size();
    for (path.push_back(0); path.back() < slots; ++path.back()) {
      for (const double each : all_scores(path)) all.push_back(each);
    }
    return all;
  }

  double log_partition() const {
    double sum = 0;
    for (const double each : all_scores()) sum += std::exp(each);
    return std::log(sum);
  }

  PlainWeights weights;
  Slots gold;
  CandidateLattice chain{label_count};

 private:
  std::uint32_t below(std::size_t limit) { return random_.next() % limit; }
  float real() { return static_cast<float>(below(2001)) / 1000 - 1; }
  void add_list() {
    for (int i = 0; i < 2; ++i) {
      const auto row = below(feature_count);
      chain.features.add(row, real());
    }
    chain.features.end_list();
  }

  Random random_;
  std::vector<Label> labels_;
};

TEST_P(RandomChain, BestPathsMatchExhaustiveSearch) {
  std::vector<double> expected = all_scores();
  std::ranges::sort(expected, std::greater());
  std::vector<RankedPath> paths;
  chain.score(weights);
  chain.lattice().best_paths(20, paths);
  ASSERT_EQ(paths.size(), std::min<std::size_t>(20, expected.size()));
  const double log_z = log_partition();
  for (std::size_t rank = 0; rank < paths.size(); ++rank) {
    EXPECT_NEAR(score(paths[rank].labels), expected[rank], 1e-4);
    EXPECT_NEAR(paths[rank].log_probability, expected[rank] - log_z, 1e-4);
  }
}

TEST_P(RandomChain, GradientMatchesFiniteDifferences) {
  chain.score(weights);
  const double likelihood = score(gold) - log_partition();
  Scores slopes;
  EXPECT_NEAR(chain.loss(gold, slopes), -likelihood, 1e-4);
  std::vector<double> gradient(weights.cells.size());
  chain.for_each_list(slopes, [&](Indices items, auto candidates, auto slope) {
    for (const auto i : items) {
      for (Label s = 0; s < candidates.size(); ++s) {
        gradient[chain.features.rows[i] * label_count + candidates[s]] -=
            chain.features.value(i) * slope[s];
      }
    }
  });
  for (std::size_t i = 0; i < gradient.size(); i += 7) {
    constexpr float step = 0x1p-10;
    const float old = std::exchange(weights.cells[i], weights.cells[i] + step);
    EXPECT_NEAR(gradient[i], (score(gold) - log_partition() - likelihood) / step, 5e-3);
    weights.cells[i] = old;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomChain, ::testing::Range(0, 8));

}  // namespace
}  // namespace tagline::learn

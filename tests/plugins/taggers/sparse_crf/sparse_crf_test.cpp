#include <gmock/gmock.h>

#include <cmath>
#include <tagline/learn/math/random.hpp>
#include <tagline/testing.hpp>

#include "candidate_chain.hpp"
#include "tests/support/files.hpp"

namespace tagline::sparse_crf {
namespace {

using ::testing::ElementsAre;
using Slots = std::vector<Slot>;

constexpr std::size_t label_count = 40;
constexpr std::size_t feature_count = 6;

struct PlainWeights final : Weights {
  void add(std::span<const Feature> features, float* scores) const override {
    for (const auto [key, value] : features) {
      for (Label y = 0; y < label_count; ++y) scores[y] += value * cells[key * label_count + y];
    }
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
      problem.candidates.push_back(std::span(labels_).subspan(below(20), 1 + below(11)));
      gold.push_back(below(problem.candidates[t].size()));
      add_factor(t, Factor::always);
      for (Slot s = 0; t > 0 && s < problem.candidates[t - 1].size(); ++s) add_factor(t, s);
    }
  }

  double score(const Slots& path) const {
    double sum = 0;
    for (const Factor& factor : problem.factors) {
      if (factor.after != Factor::always && factor.after != path[factor.position - 1]) continue;
      const Label label = problem.candidates[factor.position][path[factor.position]];
      for (const auto [key, value] : problem.features_of(factor)) {
        sum += double{value} * weights.cells[key * label_count + label];
      }
    }
    return sum;
  }

  std::vector<double> all_scores(Slots path = {}) const {
    if (path.size() == gold.size()) return {score(path)};
    std::vector<double> all;
    const std::size_t slots = problem.candidates[path.size()].size();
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

  Problem problem;
  PlainWeights weights;
  Slots gold;
  CandidateChain chain{label_count};

 private:
  std::uint32_t below(std::size_t limit) { return random_.next() % limit; }
  float real() { return static_cast<float>(below(2001)) / 1000 - 1; }
  void add_factor(std::uint32_t t, Slot after) {
    const auto first = static_cast<std::uint32_t>(problem.features.size());
    for (int i = 0; i < 2; ++i) problem.features.push_back({below(feature_count), real()});
    problem.factors.push_back({t, after, {first, first + 2}});
  }

  learn::Random random_;
  std::vector<Label> labels_;
};

TEST_P(RandomChain, BestPathsMatchExhaustiveSearch) {
  std::vector<double> expected = all_scores();
  std::ranges::sort(expected, std::greater());
  std::vector<learn::RankedPath> paths;
  chain.score(problem, weights).best_paths(20, paths);
  ASSERT_EQ(paths.size(), std::min<std::size_t>(20, expected.size()));
  const double log_z = log_partition();
  for (std::size_t rank = 0; rank < paths.size(); ++rank) {
    EXPECT_NEAR(score(paths[rank].labels), expected[rank], 1e-4);
    EXPECT_NEAR(paths[rank].log_probability, expected[rank] - log_z, 1e-4);
  }
}

TEST_P(RandomChain, GradientMatchesFiniteDifferences) {
  chain.score(problem, weights);
  const double likelihood = score(gold) - log_partition();
  EXPECT_NEAR(chain.observe(gold), likelihood, 1e-4);
  std::vector<double> gradient(weights.cells.size());
  for (const Factor& factor : problem.factors) {
    const auto candidates = problem.candidates[factor.position];
    for (const auto [key, value] : problem.features_of(factor)) {
      for (Slot s = 0; s < candidates.size(); ++s) {
        gradient[key * label_count + candidates[s]] += value * chain.gradient(factor)[s];
      }
    }
  }
  for (std::size_t i = 0; i < gradient.size(); i += 7) {
    constexpr float step = 0x1p-10;
    const float old = std::exchange(weights.cells[i], weights.cells[i] + step);
    EXPECT_NEAR(gradient[i], (score(gold) - log_partition() - likelihood) / step, 5e-3);
    weights.cells[i] = old;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomChain, ::testing::Range(0, 8));

testing::StageTester trained(const std::string& options) {
  testing::StageTester crf(tests::plugin_path("sparse-crf"),
                           "{features: ['word[-1..1]'], passes: 60, " + options + "}");
  crf.train({{"word", {"c e", "c a", "c a", "e c"}},
             {"kind", {"C V", "C V", "C V", "V C"}},
             {"gold", {"S E", "K A", "K A", "E K"}}});
  return crf;
}

TEST(SparseCrf, ChoosesAmongTheLabelsSeenWithAString) {
  auto layers = trained("candidates: [word]").run({{"word", {"c e", "c a", "z a"}}});
  EXPECT_THAT(layers["stage"], ElementsAre("S E", "K A", "? A"));
  EXPECT_THAT(layers["stage.nbest"], ElementsAre("S E", "K E", "K A", "S A", "? A"));
}

TEST(SparseCrf, BacksOffToLaterLayersAndKeepsTheCommonest) {
  const auto crf = trained("candidates: [word, kind], max_candidates: 1");
  EXPECT_THAT(crf.run({{"word", {"z e"}}, {"kind", {"C V"}}})["stage.nbest"], ElementsAre("K E"));
}

TEST(SparseCrf, SurvivesDamageToAnyByte) {
  auto crf = trained("candidates: [word]");
  const std::string sound = crf.blob();
  int refusals = 0;
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string damaged = sound;
    damaged[at] ^= 0x7F;
    try {
      crf.load(damaged);
      EXPECT_EQ(crf.run({{"word", {"c e", "z a c"}}})["stage"].size(), 2);
    } catch (const std::runtime_error&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace tagline::sparse_crf

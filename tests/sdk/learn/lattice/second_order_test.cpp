#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <tagline/learn/lattice/second_order.hpp>
#include <tagline/learn/math/random.hpp>

namespace {

using namespace tagline::learn;

// Random scores, and by chance illegal transitions, pins and short lists of candidates.
struct RandomModel final : TripleScores {
  RandomModel(std::uint64_t model_seed, Label label_count, std::size_t positions)
      : seed(model_seed),
        labels(label_count),
        length(positions),
        legal(chain_rows(labels), labels),
        adjustments(length, labels),
        lists(length) {}

  void add_rules_and_pins() {
    Random random(seed);
    for (Matrix* matrix : {&legal, &adjustments}) {
      for (std::size_t row = 0; row < matrix->rows(); ++row) {
        for (float& cell : (*matrix)[row]) {
          const float otherwise = matrix == &legal ? 0 : static_cast<float>(random.next() % 3);
          cell = random.next() % 5 == 0 ? forbidden : otherwise;
        }
      }
    }
  }

  float triple(std::size_t t, Label a, Label b, Label c) const {
    Random random(seed * 1000003 + ((t * 64 + a) * 64 + b) * 64 + c);
    return static_cast<float>(random.next() % 100000) / 25000 - 5;
  }
  std::span<const Label> candidates(std::size_t t) override { return lists[t]; }
  void score(std::size_t t, Label a, Label b, std::span<const Label> next,
             std::span<float> out) override {
    for (std::size_t i = 0; i < next.size(); ++i) out[i] = triple(t, a, b, next[i]);
  }

  double score_of(const std::vector<Label>& path) const {
    Label a = labels;
    Label b = labels;
    double sum = 0;
    for (std::size_t t = 0; t < length; a = b, b = path[t++]) {
      sum += double{triple(t, a, b, path[t])} + legal[b][path[t]] + adjustments[t][path[t]];
    }
    return sum + triple(length, a, b, labels) + legal[end_row(labels)][b];
  }

  // Every legal path through the candidates, the best first.
  std::vector<RankedPath> all_paths() const {
    std::vector<RankedPath> paths;
    double sum = 0;
    for (std::size_t code = 0; code < std::pow(labels, length); ++code) {
      std::vector<Label> path;
      bool is_listed = true;
      for (std::size_t t = 0, rest = code; t < length; ++t, rest /= labels) {
        path.push_back(rest % labels);
        is_listed = is_listed && (lists[t].empty() || std::ranges::count(lists[t], path[t]) > 0);
      }
      if (!is_listed || !is_possible(score_of(path))) continue;
      paths.push_back({path, score_of(path)});
      sum += std::exp(score_of(path));
    }
    for (RankedPath& path : paths) path.log_probability -= std::log(sum);
    std::ranges::sort(paths, std::greater(), &RankedPath::log_probability);
    return paths;
  }

  std::uint64_t seed;
  Label labels;
  std::size_t length;
  Matrix legal;
  Matrix adjustments;
  std::vector<std::vector<Label>> lists;
};

double share_with(const std::vector<RankedPath>& paths, std::size_t first,
                  std::span<const Label> run) {
  double sum = 0;
  for (const RankedPath& path : paths) {
    const bool has_run = std::ranges::equal(std::span(path.labels).subspan(first, run.size()), run);
    sum += has_run ? std::exp(path.log_probability) : 0;
  }
  return sum;
}

void expect_probabilities(SecondOrderLattice& lattice, const RandomModel& model,
                          const std::vector<RankedPath>& all) {
  for (std::size_t t = 0; t < model.length; ++t) {
    for (Label y = 0; y < model.labels; ++y) {
      EXPECT_NEAR(lattice.marginals()[t][y], share_with(all, t, {&y, 1}), 1e-5);
    }
    for (std::size_t size = 1; t + size <= model.length; ++size) {
      const auto run = std::span(all[all.size() / 3].labels).subspan(t, size);
      EXPECT_NEAR(lattice.probability(t, run), share_with(all, t, run), 1e-5);
    }
  }
}

TEST(SecondOrderLattice, MatchesExhaustiveSearch) {
  for (std::uint64_t seed = 0; seed < 180; ++seed) {
    SCOPED_TRACE(seed);
    RandomModel model(seed, 1 + seed % 4, 1 + seed % 5);
    if (seed % 3 == 1) model.add_rules_and_pins();
    if (seed % 3 == 2) model.lists[seed % model.length] = {model.labels - 1};
    const std::vector<RankedPath> all = model.all_paths();
    SecondOrderLattice lattice(model.legal);
    std::vector<Label> best;
    ASSERT_EQ(
        lattice.search(model, model.length, seed % 3 == 1 ? &model.adjustments : nullptr, 0, best),
        !all.empty());
    if (all.empty()) continue;
    EXPECT_EQ(best, all[0].labels);
    expect_probabilities(lattice, model, all);

    std::vector<RankedPath> ranked;
    lattice.best_paths(20, ranked);
    ASSERT_EQ(ranked.size(), std::min<std::size_t>(20, all.size()));
    for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
      EXPECT_NEAR(ranked[rank].log_probability, all[rank].log_probability, 1e-4);
      EXPECT_NEAR(model.score_of(ranked[rank].labels), model.score_of(all[rank].labels), 1e-4);
    }
  }
}

TEST(SecondOrderLattice, PruningLeavesALegalPathAndADistribution) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    RandomModel model(seed, 3, 5);
    model.add_rules_and_pins();
    const bool has_path = !model.all_paths().empty();
    if (seed % 2 == 0) model.lists.assign(model.length, {1});
    SecondOrderLattice lattice(model.legal);
    std::vector<Label> best;
    ASSERT_EQ(lattice.search(model, model.length, &model.adjustments, 1 + seed % 7, best),
              has_path);
    if (!has_path) continue;
    EXPECT_TRUE(is_possible(model.score_of(best)));
    std::vector<RankedPath> kept;
    lattice.best_paths(1000, kept);
    EXPECT_EQ(kept[0].labels, best);
    expect_probabilities(lattice, model, kept);
  }
}

TEST(SecondOrderLattice, DoesNotUnderflowOnAVeryLongSequence) {
  RandomModel model(1, 2, 200000);
  SecondOrderLattice lattice(model.legal);
  std::vector<Label> best;
  ASSERT_TRUE(lattice.search(model, model.length, nullptr, 0, best));
  for (const std::size_t t : {0, 100000, 199999}) {
    EXPECT_NEAR(lattice.marginals()[t][0] + lattice.marginals()[t][1], 1, 1e-5);
  }
  std::vector<RankedPath> ranked;
  lattice.best_paths(2, ranked);
  EXPECT_NEAR(ranked[1].log_probability, model.score_of(ranked[1].labels) - lattice.log_partition(),
              1e-3);
}

}  // namespace

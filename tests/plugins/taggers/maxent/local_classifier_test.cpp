#include "plugins/taggers/maxent/local_classifier.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <tagline/learn/math/random.hpp>

namespace {

using namespace tagline::maxent;

constexpr Label label_count = 3;
constexpr Label edge = edge_label(label_count);

// Random weights for one sequence. With rules, label 2 may only follow label 1, which cannot end.
struct SmallModel final : TripleScores {
  SmallModel(Window kind, std::uint64_t seed)
      : window(kind), length(1 + seed % 5), has_rules(seed % 2 == 1), contexts(kind, label_count) {
    contexts.add(std::vector<Label>{0, 1, 2, 0, 0, 1, 1, 2});
    Matrix legal(chain_rows(label_count), label_count);
    if (has_rules) {
      legal[0][2] = legal[2][2] = legal[edge][2] = legal[end_row(label_count)][1] = forbidden;
    }
    classifier.emplace(contexts, legal);
    windows.emplace(*classifier);
    lattice.emplace(legal);
    own.reset(contexts.row_count(), label_count);
    scores.transitions = &own;
    scores.emissions.reset(length, label_count);
    scores.pairs.reset(seed % 3 == 0 ? length * pair_rows(label_count) : 0, label_count);
    Random random(seed);
    for (Matrix* matrix : {&own, &scores.emissions, &scores.pairs}) {
      for (std::size_t row = 0; row < matrix->rows(); ++row) {
        for (float& cell : (*matrix)[row]) cell = static_cast<float>(random.next() % 3001) / 1000;
      }
    }
    windows->set(scores);
  }

  std::span<const Label> candidates(std::size_t /*t*/) override { return {}; }
  void score(std::size_t t, Label a, Label b, std::span<const Label> next,
             std::span<float> out) override {
    windows->score(t, a, b, next, out);
  }

  // The rest follows the definitions, in plain arithmetic.
  bool may_follow(Label a, Label b) const {
    return !has_rules || (b == 2 ? a == 1 : b != edge || a != 1);
  }
  double local(const std::vector<Label>& path, std::size_t t) const {
    const Label previous = t > 0 ? path[t - 1] : edge;
    const Label next = t + 1 < length ? path[t + 1] : edge;
    const Label before = window == Window::two_previous && t > 1 ? path[t - 2] : edge;
    const bool looks_ahead = window == Window::both_sides;
    const auto weight = [&](Label y) {
      if (!may_follow(previous, y) || ((looks_ahead || next == edge) && !may_follow(y, next))) {
        return 0.0;
      }
      double sum = scores.emissions[t][y];
      for (const auto row : contexts.rows_of({previous, looks_ahead ? next : before})) {
        sum += own[row][y];
      }
      if (!scores.pairs.empty()) sum += scores.pairs[t * pair_rows(label_count) + previous][y];
      return std::exp(sum);
    };
    return weight(path[t]) > 0 ? weight(path[t]) / (weight(0) + weight(1) + weight(2)) : 0;
  }
  double unaided(Label label, std::size_t t) const {
    const auto weight = [&](Label y) {
      return std::exp(double{scores.emissions[t][y]} + own[contexts.unaided_row()][y]);
    };
    return weight(label) / (weight(0) + weight(1) + weight(2));
  }
  double product(const std::vector<Label>& path, bool with_unaided) const {
    double result = 1;
    for (std::size_t t = 0; t < length; ++t) {
      result *= local(path, t) * (with_unaided ? unaided(path[t], t) : 1);
    }
    return result;
  }
  // The legal paths, the best first.
  std::vector<std::pair<double, std::vector<Label>>> all_paths() const {
    std::vector<std::pair<double, std::vector<Label>>> paths;
    for (std::size_t code = 0; code < std::pow(label_count, length); ++code) {
      std::vector<Label> path;
      for (auto rest = code; path.size() < length; rest /= label_count) {
        path.push_back(rest % label_count);
      }
      const double value = product(path, has_rules && window == Window::both_sides);
      if (value > 0) paths.emplace_back(value, path);
    }
    std::ranges::sort(paths, std::greater());
    return paths;
  }

  Window window;
  std::uint32_t length;
  bool has_rules;
  Contexts contexts;
  Matrix own;
  Scores scores;
  std::optional<LocalClassifier> classifier;
  std::optional<WindowScores> windows;
  std::optional<SecondOrderLattice> lattice;
};

class EveryWindow : public testing::TestWithParam<Window> {};
INSTANTIATE_TEST_SUITE_P(LocalClassifier, EveryWindow,
                         testing::Values(Window::previous, Window::two_previous,
                                         Window::both_sides));

TEST_P(EveryWindow, DecodingMatchesExhaustiveSearch) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    SmallModel model(GetParam(), seed);
    const auto all = model.all_paths();
    double total = 0;
    for (const auto& [value, path] : all) total += value;
    if (GetParam() != Window::both_sides) {
      EXPECT_NEAR(total, 1, 1e-9);
    }

    std::vector<Label> best;
    ASSERT_TRUE(model.lattice->search(model, model.length, nullptr, 0, best));
    EXPECT_EQ(best, all[0].second);
    std::vector<RankedPath> ranked;
    model.lattice->best_paths(8, ranked);
    ASSERT_EQ(ranked.size(), std::min<std::size_t>(8, all.size()));
    for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
      EXPECT_EQ(ranked[rank].labels, all[rank].second);
      EXPECT_NEAR(ranked[rank].log_probability, std::log(all[rank].first / total), 1e-4);
    }
    for (std::size_t t = 0; t < model.length; ++t) {
      std::array<double, label_count> sums{};
      for (const auto& [value, path] : all) sums[path[t]] += value / total;
      for (Label y = 0; y < label_count; ++y) {
        EXPECT_NEAR(model.lattice->marginals()[t][y], sums[y], 1e-5);
      }
    }
  }
}

TEST_P(EveryWindow, GradientMatchesFiniteDifferences) {
  const std::uint32_t no_units = 0;
  const tagline_view view{.sequence_starts = &no_units};
  const tagline_batch batch{.view = &view};
  const Features no_features;
  for (std::uint64_t seed = 0; seed < 15; ++seed) {
    SCOPED_TRACE(seed);
    SmallModel model(GetParam(), seed);
    const auto all = model.all_paths();
    const std::vector<Label> gold = all[all.size() / 2].second;
    const auto loss = [&] {
      return -std::log(model.product(gold, GetParam() == Window::both_sides));
    };
    Gradient gradient(Examples(no_features, tagline::Batch(batch), label_count, model.own.rows()));
    gradient.reset(model.scores);
    LocalLikelihood likelihood(*model.classifier, gold, {});
    EXPECT_NEAR(likelihood.evaluate({0, model.length}, model.scores, gradient), loss(), 1e-4);

    const auto expect_slopes = [&](Matrix& weights, const Matrix& slopes) {
      constexpr float step = 1.0F / 256;
      for (std::size_t cell = 0; cell < weights.cells().size(); ++cell) {
        float& weight = weights.cells()[cell];
        weight += step;
        const double above = loss();
        weight -= 2 * step;
        EXPECT_NEAR(slopes.cells()[cell], (above - loss()) / (2 * step), 1e-3);
        weight += step;
      }
    };
    expect_slopes(model.own, gradient.all_transitions());
    expect_slopes(model.scores.emissions, gradient.emissions);
    expect_slopes(model.scores.pairs, gradient.pairs);
  }
}

}  // namespace

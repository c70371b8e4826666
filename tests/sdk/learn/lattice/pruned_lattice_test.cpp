#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tagline/learn/math/random.hpp>
#include <tagline/learn/tagger/pruned_chain.hpp>

namespace tagline::learn {
namespace {

using Path = std::vector<Label>;
using Names = std::vector<std::string>;

const std::array<Names, 4> label_sets{
    Names{"N|Nom|Sg", "N|Nom|Pl", "N|Gen|Sg", "A|Nom|Sg", "A|Gen|Pl", "V|Pl", "V"},
    Names{"O", "B-P", "I-P", "L-P", "U-P", "B-Q", "I-Q", "L-Q", "U-Q"},
    Names{"O", "B-P", "I-P", "B-Q", "I-Q"}, Names{"a=x\tb=y", "a=x\tb=z|w", "a=y\tb=z|w"}};

// One sequence with each label once, as a layer.
struct Column {
  explicit Column(const Names& names) : starts{0, static_cast<std::uint32_t>(names.size())} {
    for (const auto& name : names) labels.add(name);
    raw = labels.raw();
    raw.view = &view;
  }
  std::array<std::uint32_t, 2> starts;
  tagline_view view{.size = sizeof view, .sequence_count = 1, .sequence_starts = starts.data()};
  Labels labels;
  tagline_layer raw{};
};

class FixedDecoder final : public PrunedDecoder {
 public:
  FixedDecoder(const LabelSet& labels, const LabelParts& parts, Pruning pruning,
               const Scores& scores)
      : PrunedDecoder(labels, parts, pruning), scores_(scores) {}
  void start(const Batch& /*batch*/) override {}

 private:
  const Scores& score(Indices /*units*/) override { return scores_; }
  const Scores& scores_;
};

// Random scores by part, and the exact distribution by enumeration.
class RandomParts : public ::testing::TestWithParam<std::size_t> {
 protected:
  RandomParts() {
    transitions.reset(chain_rows(parts.size()), parts.size());
    scores.emissions.reset(length, parts.size());
    scores.pairs.reset(GetParam() % 3 == 0 ? length * pair_rows(parts.size()) : 0, parts.size());
    scores.transitions = &transitions;
    for (Matrix* matrix : matrices()) {
      for (std::size_t row = 0; row < matrix->rows(); ++row) {
        for (float& cell : (*matrix)[row])
          cell = static_cast<float>(random.next() % 1000) / 1500 - 0.3F;
      }
    }
  }

  std::array<Matrix*, 3> matrices() { return {&transitions, &scores.emissions, &scores.pairs}; }

  double score(const Path& path) const {
    double sum = 0;
    const auto start = static_cast<std::uint32_t>(start_row(parts.size()));
    for (std::size_t t = 0; t < length; ++t) {
      for (const auto q : parts.of(path[t])) {
        sum +=
            scores.emissions[t][q] + (t + 1 == length ? transitions[end_row(parts.size())][q] : 0);
        for (const auto p : t > 0 ? parts.of(path[t - 1]) : std::span(&start, 1)) {
          sum += transitions[p][q];
          if (!scores.pairs.empty()) sum += scores.pairs[t * pair_rows(parts.size()) + p][q];
        }
      }
    }
    return sum;
  }

  std::vector<Path> legal_paths(Path path = {}) const {
    const Label last = path.empty() ? no_label : path.back();
    if (path.size() == length)
      return std::vector<Path>(labels.may_follow(last, no_label) ? 1 : 0, path);
    std::vector<Path> all;
    for (path.push_back(0); path.back() < labels.size(); ++path.back()) {
      if (labels.may_follow(last, path.back()))
        std::ranges::move(legal_paths(path), std::back_inserter(all));
    }
    return all;
  }

  // Of the legal paths that agree with `known` wherever it has a label.
  double mass(const Path& known = {}) const {
    double sum = 0;
    for (const Path& path : legal_paths()) {
      const auto agrees = [](Label given, Label own) { return given == no_label || given == own; };
      if (std::equal(known.begin(), known.end(), path.begin(), agrees))
        sum += std::exp(score(path));
    }
    return sum;
  }

  static constexpr Pruning none{100, 1000};
  std::uint32_t length = 1 + GetParam() / label_sets.size();
  Random random{GetParam()};
  Column column{label_sets[GetParam() % label_sets.size()]};
  LabelSet labels{Layer(column.raw), std::nullopt};
  LabelParts parts{labels, Gold(Layer(column.raw), labels)};
  Matrix transitions;
  Scores scores;
};

TEST_P(RandomParts, WithNoPruningMatchesEnumeration) {
  std::vector<Path> paths = legal_paths();
  std::ranges::sort(paths, std::greater(), [&](const Path& path) { return score(path); });
  FixedDecoder decoder(labels, parts, none, scores);
  Path best;
  ASSERT_TRUE(decoder.decode({0, length}, nullptr, best));
  EXPECT_EQ(best, paths[0]);
  const double all = mass();
  for (std::size_t t = 0; t < length; ++t) {
    Path known(length, no_label);
    for (known[t] = 0; known[t] < labels.size(); ++known[t])
      EXPECT_NEAR(decoder.marginals()[t][known[t]], mass(known) / all, 1e-4);
  }
  EXPECT_NEAR(decoder.probability(0, paths.back()), std::exp(score(paths.back())) / all, 1e-4);
  std::vector<RankedPath> ranked;
  decoder.best_paths(3, ranked);
  ASSERT_EQ(ranked.size(), 3);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(score(ranked[i].labels), score(paths[i]), 1e-4);
}

TEST_P(RandomParts, WithOneCandidateKeepsALegalPathThroughAPin) {
  const std::vector<Path> paths = legal_paths();
  for (int trial = 0; trial < 20; ++trial) {
    const std::size_t t = random.next() % length;
    const Label pinned = paths[random.next() % paths.size()][t];
    Matrix pin(length, labels.size());
    std::ranges::fill(pin[t], forbidden);
    pin[t][pinned] = 0;
    if (trial == 10) std::ranges::fill(scores.emissions.cells(), 0);  // so that all paths tie
    FixedDecoder decoder(labels, parts, {1, 0}, scores);
    Path best;
    ASSERT_TRUE(decoder.decode({0, length}, &pin, best));
    EXPECT_EQ(best[t], pinned);
    EXPECT_EQ(std::ranges::count(paths, best), 1);
    pin[t][pinned] = forbidden;
    EXPECT_FALSE(decoder.decode({0, length}, &pin, best));
  }
}

TEST_P(RandomParts, LossMatchesEnumerationAndItsGradientFiniteDifferences) {
  const tagline_batch batch{.size = sizeof batch, .view = &column.view};
  const Examples examples(Batch(batch), parts.size(), chain_rows(parts.size()), 0, {});
  for (const bool is_partial : {false, true}) {
    Path known = legal_paths().back();
    if (is_partial) known[length / 2] = no_label;
    const Gold gold(View(column.view), labels.size(), known);
    Gradient gradient(examples);
    gradient.reset(scores);
    const auto loss = [&] { return std::log(mass() / mass(known)); };
    EXPECT_NEAR(
        PrunedLikelihood(gold, labels, parts, none, 0).evaluate({0, length}, scores, gradient),
        loss(), 1e-3);
    const std::array slopes{&gradient.all_transitions(), &gradient.emissions, &gradient.pairs};
    for (std::size_t trial = 0; trial < 30; ++trial) {
      Matrix& matrix = *matrices()[trial % 3];
      if (matrix.empty()) continue;
      const std::size_t row = random.next() % matrix.rows();
      const std::size_t part = random.next() % parts.size();
      matrix[row][part] += 0.01F;
      const double above = loss();
      matrix[row][part] -= 0.02F;
      EXPECT_NEAR((*slopes[trial % 3])[row][part], (above - loss()) / 0.02, 3e-3);
      matrix[row][part] += 0.01F;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomParts, ::testing::Range<std::size_t>(0, 16));

TEST(LabelParts, TellEveryTwoLabelsApartWithFewerColumns) {
  Names names;
  for (int i = 0; i < 1000; ++i)
    names.push_back("a" + std::to_string(i % 10) + "|b" + std::to_string(i / 10 % 10) + "|c" +
                    std::to_string(i / 100));
  for (int i = 0; i < 100; ++i) names.push_back("opaque" + std::to_string(i));
  names.insert(names.end(), {"b0|a0|c9", "c9|b0|a0"});
  const Column column(names);
  const LabelSet labels(Layer(column.raw), std::nullopt);
  const LabelParts parts(labels, Gold(Layer(column.raw), labels));
  std::set<std::set<std::uint32_t>> distinct;
  for (Label label = 0; label < labels.size(); ++label)
    distinct.emplace(parts.of(label).begin(), parts.of(label).end());
  EXPECT_EQ(distinct.size(), names.size());
  EXPECT_LT(parts.size(), 200);
}

}  // namespace
}  // namespace tagline::learn

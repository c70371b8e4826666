// The inner loops of the linear models, by the number of labels. Items are tokens.
#include <benchmark/benchmark.h>

#include <random>
#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/lattice/lattice.hpp>

namespace {

using namespace tagline::learn;

constexpr std::uint32_t sentence_length = 24;

Matrix random_matrix(std::size_t rows, std::size_t columns) {
  std::mt19937 random(rows);
  std::normal_distribution<float> score(0, 2);
  Matrix matrix(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (float& cell : matrix[row]) cell = score(random);
  }
  return matrix;
}

template <class Work>
void on_a_lattice(benchmark::State& state, const Work& work) {
  const auto labels = static_cast<std::size_t>(state.range());
  const Matrix transitions = random_matrix(chain_rows(labels), labels);
  const Scores scores{random_matrix(sentence_length, labels), {}, &transitions};
  Lattice lattice(Matrix(chain_rows(labels), labels));
  while (state.KeepRunning()) {
    lattice.set(scores);
    work(lattice);
  }
  state.SetItemsProcessed(state.iterations() * sentence_length);
}

void viterbi(benchmark::State& state) {
  std::vector<Label> path;
  on_a_lattice(state, [&](Lattice& lattice) { benchmark::DoNotOptimize(lattice.viterbi(path)); });
}

void forward_backward(benchmark::State& state) {
  on_a_lattice(state, [](Lattice& lattice) { benchmark::DoNotOptimize(lattice.marginals()); });
}

// Twenty rows for each token, at random among more than the caches hold.
void emissions(benchmark::State& state) {
  constexpr std::uint32_t tokens = 100 * sentence_length;
  const Matrix weights = random_matrix(200000, static_cast<std::size_t>(state.range()));
  std::mt19937 random(tokens);
  RowLists features;
  for (std::uint32_t token = 0; token < tokens; ++token) {
    for (int i = 0; i < 20; ++i) features.add(random() % weights.rows(), 1);
    features.end_list();
  }
  Matrix sums;
  while (state.KeepRunning()) {
    sums.reset(tokens, weights.columns());
    features.add_sums({0, tokens}, weights, sums.data());
    benchmark::DoNotOptimize(sums.data());
  }
  state.SetItemsProcessed(state.iterations() * tokens);
}

BENCHMARK(viterbi)->Arg(9)->Arg(22)->Arg(45)->Arg(200);
BENCHMARK(forward_backward)->Arg(9)->Arg(22)->Arg(45)->Arg(200);
BENCHMARK(emissions)->Arg(9)->Arg(22)->Arg(45);

}  // namespace

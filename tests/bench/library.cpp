// tagline-benchmarks [MODEL SENTENCES] [--benchmark_...]
// Given a model and a file of sentences, one a line, it also times the library on each in turn.
#include <benchmark/benchmark.h>

#include <exception>
#include <fstream>
#include <iostream>
#include <tagline/runner.hpp>

namespace {

void label_sentences(benchmark::State& state, const std::string& model_path,
                     const std::string& text_path, bool scores) {
  const auto model = tagline::runner::Model::open(model_path, {.scores = scores, .threads = 1});
  std::vector<std::string> sentences;
  std::ifstream text(text_path);
  for (std::string line; std::getline(text, line);) sentences.push_back(line);
  if (sentences.empty()) return state.SkipWithError("there are no sentences");
  for (std::size_t next = 0; state.KeepRunning(); ++next) {
    benchmark::DoNotOptimize(model.label(sentences[next % sentences.size()]));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc == 3) {
    for (const bool scores : {false, true}) {
      benchmark::RegisterBenchmark(scores ? "sentence_with_scores" : "sentence", label_sentences,
                                   argv[1], argv[2], scores)
          ->Unit(benchmark::kMicrosecond);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

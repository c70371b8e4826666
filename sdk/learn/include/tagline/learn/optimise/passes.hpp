// The order in which every online learner takes its sequences.
#pragma once

#include <functional>
#include <tagline/layer.hpp>
#include <tagline/learn/math/random.hpp>
#include <vector>

namespace tagline::learn {

// Each pass shuffles the sequences, and calls step(units, the share of all steps that is done) for
// those that are not empty. Then end_pass(pass, the sum of the steps' results) says whether to go
// on. `expect` is told of each sequence a step ahead.
template <class Step, class EndPass, class Expect = std::identity>
void run_passes(std::vector<Indices> sequences, int passes, Random& random, const Step& step,
                const EndPass& end_pass, const Expect& expect = {}) {
  const double step_count = passes * static_cast<double>(sequences.size());
  double steps = 0;
  for (int pass = 1; pass <= passes; ++pass) {
    random.shuffle(sequences);
    double total = 0;
    for (const Indices& units : sequences) {
      if (&units != &sequences.back()) static_cast<void>(expect((&units)[1]));
      if (!units.empty()) total += step(units, steps / step_count);
      ++steps;
    }
    if (!end_pass(pass, total)) return;
  }
}

}  // namespace tagline::learn

// A small generated corpus with four labels, ambiguous words and one real value for each token.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace tagline::tests {

struct ToyToken {
  std::string word;
  float size;
  std::string label;
};

// Tests record what python-crfsuite 0.9.12 learns from it, so it must not change.
inline std::vector<std::vector<ToyToken>> toy_corpus(std::size_t sentences = 80) {
  std::minstd_rand random(1);
  std::vector<std::vector<ToyToken>> corpus(sentences);
  for (auto& sentence : corpus) {
    unsigned long label = 0;
    for (auto left = 2 + random() % 8; left > 0; --left) {
      label = (label + 1 + random() % 2) % 4;
      sentence.push_back({"w" + std::to_string(label * 5 + random() % 9),
                          static_cast<float>(1 + label + random() % 3) / 2,
                          "T" + std::to_string(label)});
    }
  }
  return corpus;
}

}  // namespace tagline::tests

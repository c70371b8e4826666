// Which sentences a cell learns from, and which it is scored on.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/train/corpora.hpp"

namespace tagline::core::experiment {

using Sentences = std::vector<std::uint32_t>;

// Groups that stay together, shuffled: documents if there are at least `enough`, and else single
// sentences. A copy of a sentence, known by its hash, joins the group of the first.
std::vector<Sentences> shuffled_groups(View view, std::span<const std::uint64_t> hashes,
                                       std::size_t enough, std::uint64_t seed);

// Gives each group to the fold that is smallest so far. Each fold's sentences are in order.
std::vector<Sentences> deal(const std::vector<Sentences>& groups, std::uint32_t folds);

// The first groups that make up `share` of the sentences, in order. A larger share only adds some.
Sentences take_share(const std::vector<Sentences>& groups, double share);

struct Division {
  std::uint64_t seed = 0;
  std::uint32_t folds = 0;  // 0 for none
  std::uint32_t fold = 0;
  double share = 1;       // of the training sentences
  bool is_trial = false;  // of a grid's setting, which must not see the test sentences
  bool drops_leaked = false;
};

struct TestSet {
  std::shared_ptr<const Dataset> dataset;
  std::string source;   // a hash of the split that it is from
  Sentences sentences;  // their numbers there
};

// Leaves in the corpus's train split only what may be learnt from, and returns what to score.
TestSet divide(Corpus& corpus, const Division& division);

}  // namespace tagline::core::experiment

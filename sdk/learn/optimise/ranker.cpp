#include <algorithm>
#include <cmath>
#include <tagline/learn/optimise/passes.hpp>
#include <tagline/learn/optimise/ranker.hpp>

#include "optimise/adagrad.hpp"
#include "optimise/dropout.hpp"

namespace tagline::learn {

std::size_t Ranker::best(const Choice& choice) const {
  for (std::size_t candidate = 0; candidate < choice.size(); ++candidate) {
    for (const std::uint64_t key : choice.keys(candidate)) weights_.prefetch(key);
  }
  std::size_t winner = 0;
  float top = forbidden;
  for (std::size_t candidate = 0; candidate < choice.size(); ++candidate) {
    float score = choice.prior(candidate);
    for (const std::uint64_t key : choice.keys(candidate)) {
      if (const Slot* slot = weights_.find(key)) score += slot->weight;
    }
    if (score > top) winner = candidate;
    top = std::max(top, score);
  }
  return winner;
}

void Ranker::Trainer::add(const Choice& choice, std::size_t right) {
  if (choice.size() < 2) return;
  const auto first = static_cast<std::uint32_t>(priors_.size());
  for (std::size_t candidate = 0; candidate < choice.size(); ++candidate) {
    for (const std::uint64_t key : choice.keys(candidate))
      features_.add(numbers_.number(key, [&] { keys_.push_back(key); }), 1);
    features_.end_list();
    priors_.push_back(choice.prior(candidate));
    is_right_.push_back(candidate == right ? 1 : 0);
  }
  choices_.emplace_back(first, static_cast<std::uint32_t>(priors_.size()));
}

void Ranker::Trainer::train(const Training& training, BlobWriter& blob) const {
  // Chosen on the dev data of treebanks.
  constexpr int passes = 7;
  constexpr double dropout_share = 0.4;
  constexpr float min_weight = 0.04F;
  constexpr float speed = 0.7F;
  std::vector<float> weights(keys_.size());
  AdaGrad optimiser;
  optimiser.set_row_count(weights.size());
  Dropout dropout(dropout_share);
  dropout.set_row_count(weights.size());
  Random random(training.seed());
  RowLists seen;
  Matrix scores;
  const auto step = [&](Indices candidates, double done) {
    seen.clear();
    for (const auto candidate : candidates) {
      seen.rows.insert(seen.rows.end(), features_[candidate].begin(), features_[candidate].end());
      seen.end_list();
    }
    dropout.hide(seen, random);
    scores.reset(1, candidates.size());
    const std::span<float> row = scores[0];
    for (std::size_t i = 0; i < row.size(); ++i) {
      for (const auto feature : seen[i]) row[i] += weights[feature];
    }
    dropout.rescale(scores);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] += priors_[candidates.first() + i];
    softmax(row);
    optimiser.set_progress(done, speed);
    double loss = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool is_right = is_right_[candidates.first() + i] != 0;
      if (is_right) loss = -std::log(row[i]);
      const float slope = row[i] - (is_right ? 1.0F : 0.0F);
      if (!(slope * slope > min_square / 10)) continue;
      const float* steps =
          optimiser.factors(slope * slope, seen[i], nullptr, [](auto) { return 1.0F; });
      for (const auto feature : seen[i]) weights[feature] += *steps++ * slope;
    }
    return loss;
  };
  run_passes(choices_, passes, random, step, [&](int pass, double total) {
    training.host().progress(pass, passes, "loss", total);
    return true;
  });

  std::vector<Slot> kept;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (std::abs(weights[i]) >= min_weight) kept.push_back({keys_[i], weights[i]});
  }
  blob.array(HashTable<Slot>::build(kept, 2 * kept.size() + 1));
}

}  // namespace tagline::learn

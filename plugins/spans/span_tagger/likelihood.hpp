#pragma once

#include <tagline/learn/features/span_features.hpp>
#include <tagline/learn/optimise/sparse_learner.hpp>
#include <tagline/learn/optimise/trainers.hpp>

#include "gold.hpp"

namespace tagline::span_tagger {

// The weights of whole spans' features, which are learnt beside those of tokens.
struct WholeSpans {
  learn::SpanExtractor extractor;
  learn::SparseLearner weights;
};

// -log P(the gold spans), among all the trees of a sentence's candidates.
class TreeLikelihood final : public learn::Loss {
 public:
  // It steps `whole` by itself, at a rate that falls to 0 over `step_count` sentences.
  TreeLikelihood(const GoldSpans& gold, Limits limits, float margin, WholeSpans& whole,
                 double step_count, std::uint64_t seed)
      : gold_(gold),
        columns_(gold.columns()),
        margin_(margin),
        whole_(whole),
        step_count_(step_count),
        random_(seed),
        candidates_(columns_, limits) {}

  double evaluate(Indices units, const learn::Scores& scores, learn::Gradient& gradient) override;

 private:
  // Adds factor * the expected features of the tree in hand.
  void add_features(float factor, bool has_nesting, learn::Gradient& gradient);
  void pass_to_tokens(Span span, float slope, learn::Matrix& emissions) const;

  const GoldSpans& gold_;
  Columns columns_;
  float margin_;
  WholeSpans& whole_;
  double step_count_;
  double steps_ = 0;
  learn::Random random_;
  Candidates candidates_;
  Tree tree_;
  learn::Matrix of_ranges_;
  std::vector<float> wrong_;  // scores, with the margin, of any tree
  std::vector<float> right_;  // and of those that agree with the gold
  std::vector<float> slopes_;
};

}  // namespace tagline::span_tagger

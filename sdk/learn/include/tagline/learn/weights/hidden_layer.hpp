// One layer of rectified units between some features and the labels:
//   emissions[t] += max(0, the sum of the features' rows of `input` at t) * output
// The sum is that of a linear model with a unit for each label, so it is stored and cached as one.
#pragma once

#include <tagline/learn/weights/linear_model.hpp>

namespace tagline::learn {

// While it trains.
struct HiddenWeights {
  // All zero. `features` and `batch` must outlive it.
  HiddenWeights(const Features& features, const Batch& batch, std::uint32_t units,
                std::uint32_t labels)
      : examples(features, batch, units, 0),
        input(examples.zero_weights()),
        output(units, labels) {}

  Examples examples;
  Matrix input;
  Matrix output;
  bool is_fixed = false;  // it has learnt already, and only adds its scores
};

class HiddenLayer {
 public:
  // Features of `earlier` that the examples lack are carried over.
  static void save(const HiddenWeights& weights, BlobWriter& blob,
                   const HiddenLayer* earlier = nullptr);
  HiddenLayer(BlobReader& blob, std::uint32_t label_count);

  std::uint32_t units() const { return static_cast<std::uint32_t>(output_.rows()); }
  const LinearModel& input() const { return input_; }
  const Matrix& output() const { return output_; }
  // Its labels are the first of theirs, and the units are as many.
  void copy_weights(HiddenWeights& weights) const;

 private:
  LinearModel input_;
  Matrix output_;
};

// As Scorer.
class HiddenScorer {
 public:
  HiddenScorer(const Features& features, const HiddenLayer& layer);

  void start(const Batch& batch) { sums_.start(batch); }
  void add_scores(Indices units, Matrix& emissions);

 private:
  const Matrix& output_;
  Scorer sums_;
};

// Replaces each sum with max(0, sum), and adds the product with `output` to the emissions.
void add_hidden_scores(Matrix& sums, const Matrix& output, Matrix& emissions);

}  // namespace tagline::learn

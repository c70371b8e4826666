// A hidden layer's part in each step of train_online.
#pragma once

#include "optimise/adagrad.hpp"
#include "optimise/dropout.hpp"

namespace tagline::learn {

class HiddenTrainer {
 public:
  // Gives the objective's layer random weights, unless it is fixed.
  HiddenTrainer(const Objective& objective, Random& random);

  void add_scores(Indices units, Random& random, Matrix& emissions);
  // `slopes` is the derivative of the loss by those emissions, and becomes that by the linear part.
  void step(Matrix& slopes, double done);

 private:
  HiddenWeights& weights_;
  Objective of_input_;
  Objective of_output_;
  DenseUpdater input_;
  DenseUpdater output_;
  Dropout input_dropout_;
  Dropout unit_dropout_;
  Instance instance_;
  Scores sums_;
  Gradient gradient_;                // by the sums
  std::vector<std::uint32_t> rows_;  // of the output
  bool is_alone_ = false;            // in this step
  bool is_left_out_ = false;
};

}  // namespace tagline::learn

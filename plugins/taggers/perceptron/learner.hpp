#pragma once

#include <cstdint>
#include <functional>
#include <tagline/learn/chain.hpp>

namespace tagline::perceptron {

// Collins's structured perceptron. It labels one sequence at a time, and after a mistake adds the
// features of the right path to its weights and takes away those of the path that it found.
class Learner {
 public:
  Learner(const learn::Lesson& lesson, const learn::Examples& examples, int passes)
      : lesson_(lesson), examples_(examples), passes_(passes) {}

  // The mean of the weights over all steps.
  learn::Matrix average() const;
  // Calls keep(weights, survival) for at most `max_count` of the weight vectors that training goes
  // through. A vector's survival is the number of steps for which it stood.
  void voters(std::size_t max_count,
              const std::function<void(const learn::Matrix&, std::uint64_t)>& keep) const;

 private:
  // Called after a mistake at step `step`, before the weights move against the gradient.
  using Mistake =
      std::function<void(std::uint64_t step, const learn::Instance&, const learn::Gradient&)>;

  // Returns the number of steps. Every run goes through the same weights.
  std::uint64_t run(learn::Matrix& weights, const Mistake& on_mistake) const;
  void move(learn::Matrix& weights, const learn::Instance& instance,
            const learn::Gradient& gradient, float factor) const;

  const learn::Lesson& lesson_;
  const learn::Examples& examples_;
  int passes_;
};

}  // namespace tagline::perceptron

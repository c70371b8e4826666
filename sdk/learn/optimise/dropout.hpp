// Hides features at random while a model trains.
#pragma once

#include <cstdint>
#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/math/random.hpp>
#include <tagline/learn/optimise/trainers.hpp>
#include <vector>

namespace tagline::learn {

class Dropout {
 public:
  explicit Dropout(double share) : share_(share) {}
  Dropout(const Examples& examples, const Objective& objective);

  // New rows are hidden at the usual rate.
  void set_row_count(std::size_t rows);
  void hide(RowLists& features, Random& random) const;
  void hide(std::span<float> numbers, Random& random) const;
  // Scales the scores, so that the features that are left stand in for the others.
  void rescale(Matrix& scores) const;

 private:
  double share_;
  bool hides_any_ = share_ > 0;
  std::vector<std::uint8_t> chances_;  // for each row, in 256ths
};

}  // namespace tagline::learn

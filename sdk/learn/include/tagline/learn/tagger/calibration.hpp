// Turns a model's probabilities into the share of such answers that is right on new text.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tagline/blob.hpp>
#include <tagline/labels/tags.hpp>
#include <utility>

namespace tagline::learn {

// Beta calibration (Kull, Silva Filho and Flach 2017), with a term for a span's length n:
//   logit(q) = w[0] * log(p) - w[1] * log(1 - p) + w[2] + w[3] * log(n); w[0] and w[1] are above 0.
struct CalibrationCurve {
  std::array<double, 4> weights{1, 1, 0, 0};  // q = p
  // How many outcomes it rests on, and the Hessian of their log loss: how firmly they hold it.
  double count = 0;
  std::array<std::array<double, 4>, 4> information{};

  double operator()(double probability, std::uint32_t length) const;
};

// How many held-out answers were right, in narrow bins of their log odds.
class Outcomes {
 public:
  void add(double probability, std::uint32_t length, bool is_right);
  // The likeliest curve. The outcomes behind `prior` count too, up to a limit.
  CalibrationCurve fit(const CalibrationCurve& prior) const;

 private:
  struct Bin {
    double count = 0;
    double right = 0;
    double sum = 0;  // of the probabilities
  };

  std::map<std::pair<long, std::uint32_t>, Bin> bins_;  // by log odds and length
};

// A tagger's curves. Most tokens are O and easy, so the others have a curve of their own.
struct Calibration {
  enum Subject : std::uint8_t { span, token, outside_token, sequence, subject_count };
  static Subject subject_of(labels::Tag tag) {
    return tag.position == labels::Position::outside ? outside_token : token;
  }

  Calibration() = default;
  explicit Calibration(BlobReader& blob);
  void save(BlobWriter& blob) const;

  std::uint32_t type_count = 0;  // of the tagger that was tried
  float recall_bias = 0;         // under which the curves hold
  std::array<CalibrationCurve, subject_count> curves;
};

}  // namespace tagline::learn

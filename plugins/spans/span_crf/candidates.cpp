#include "candidates.hpp"

#include <algorithm>
#include <cmath>

namespace tagline::span_crf {

void Candidates::list(std::uint32_t length) {
  spans_.assign(1, {});
  for (std::uint32_t begin = 0; begin < length; ++begin) {
    for (const auto last : Indices(begin, begin + std::min(longest_, length - begin))) {
      spans_.push_back({begin, last + 1});
    }
  }
}

std::uint32_t Candidates::find(Range span) const {
  const auto shortest = std::ranges::lower_bound(spans().subspan(1), span.begin, {}, &Range::begin);
  return static_cast<std::uint32_t>(&*shortest - spans_.data()) + span.end - span.begin - 1;
}

// The sum of outside[t] over the whole sequence is common to all, so it is left out; then
//   sums[t] = sum over u < t of (inside[u] - outside[u])
// gives any span's share in one subtraction.
std::span<double> Candidates::score(const learn::Scores& scores, std::span<const Hit> hits) {
  const learn::Matrix& emissions = scores.emissions;
  sums_.assign(1, 0);
  for (std::size_t t = 0; t < emissions.rows(); ++t) {
    sums_.push_back(sums_.back() + emissions[t][inside] - emissions[t][outside]);
  }
  values_.assign(1, 0);
  for (const auto [begin, end] : spans().subspan(1)) {
    values_.push_back(sums_[end] - sums_[begin] + emissions[begin][at_begin] +
                      emissions[end - 1][at_end]);
  }
  for (const Hit hit : hits) values_[hit.candidate] += (*scores.transitions)[hit.row][0];
  return values_;
}

double normalise(std::span<double> scores) {
  const double best = std::ranges::max(scores);
  double sum = 0;
  for (double& value : scores) {
    value = std::exp(value - best);
    sum += value;
  }
  for (double& value : scores) value /= sum;
  return best + std::log(sum);
}

// The share of the spans that cover t is that of those begun by t less that of those ended by it.
void Candidates::add_slopes(std::span<const double> shares, learn::Matrix& slopes) {
  sums_.assign(slopes.rows() + 1, 0);
  for (std::size_t c = 1; c < spans_.size(); ++c) {
    const auto [begin, end] = spans_[c];
    slopes[begin][at_begin] += static_cast<float>(shares[c]);
    slopes[end - 1][at_end] += static_cast<float>(shares[c]);
    sums_[begin] += shares[c];
    sums_[end] -= shares[c];
  }
  double covering = 0;
  for (std::size_t t = 0; t < slopes.rows(); ++t) {
    covering += sums_[t];
    slopes[t][inside] += static_cast<float>(covering);
    slopes[t][outside] -= static_cast<float>(covering);
  }
}

}  // namespace tagline::span_crf

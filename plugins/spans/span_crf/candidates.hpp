// Inference over the labellings of a sequence that have one span or none. The span [b, e) scores
//   begin[b] + end[e-1] + sum of inside[t] over it + sum of outside[t] elsewhere + its own features
// and no span scores the sum of outside[t]. Probabilities are normalised over just these.
#pragma once

#include <cstdint>
#include <span>
#include <tagline/layer.hpp>
#include <tagline/learn/lattice/lattice.hpp>
#include <vector>

namespace tagline::span_crf {

// The columns of the emissions.
enum Role : std::uint8_t { at_begin, inside, at_end, outside, role_count };

// A feature of a whole candidate. Its weight is the first of one of the transition rows.
struct Hit {
  std::uint32_t candidate;
  std::uint32_t row;
};

// Time and memory are linear in the sequence's length.
class Candidates {
 public:
  static constexpr std::uint32_t none = 0;  // the candidate with no span

  explicit Candidates(std::uint32_t longest) : longest_(longest) {}

  // Lists those of a sequence of this length. Positions count from its start.
  void list(std::uint32_t length);
  std::span<const Range> spans() const { return spans_; }
  // The number of a span that is listed.
  std::uint32_t find(Range span) const;

  // A score for each, which the caller may change. Valid until the next call.
  std::span<double> score(const learn::Scores& scores, std::span<const Hit> hits);

  // Adds the derivative by the emissions of the sum of shares[c] * the score of c, where the shares
  // sum to 0.
  void add_slopes(std::span<const double> shares, learn::Matrix& slopes);

 private:
  std::uint32_t longest_;
  std::vector<Range> spans_;
  std::vector<double> values_;
  std::vector<double> sums_;
};

// Turns scores into probabilities, and returns log Z.
double normalise(std::span<double> scores);

}  // namespace tagline::span_crf

#pragma once

#include <tagline/config.hpp>
#include <tagline/learn/lattice/second_order.hpp>
#include <tagline/learn/tagger/decoder.hpp>

namespace tagline::learn {

inline constexpr auto beam_option =
    Option<double>{"beam", "Drop paths this many times less likely than the best; 0 drops none",
                   1000}
        .at_least(0)
        .at_run_time();

inline double beam_of(const Config& config) {
  const double ratio = config[beam_option];
  if (ratio > 0 && ratio < 1) {
    throw Error("'beam' is a ratio of probabilities: at least 1, or 0 for an exact search",
                config.place(beam_option));
  }
  return ratio;
}

// A backend adds `start`, `prepare` and the two functions of TripleScores.
class SecondOrderDecoder : public Decoder, protected TripleScores {
 public:
  SecondOrderDecoder(const LabelSet& labels, double beam)
      : lattice_(labels.legal()), usual_beam_(beam), beam_(beam) {}

  bool decode(Indices units, const Matrix* adjustments, std::vector<Label>& path) final;
  // Widens the beam if it holds too few paths.
  void best_paths(std::size_t count, std::vector<RankedPath>& paths) final;
  const Matrix& marginals() final { return lattice_.marginals(); }
  double probability(std::size_t first, std::span<const Label> labels) final {
    return lattice_.probability(first, labels);
  }

 protected:
  // From here on, position 0 is the first of these units.
  virtual void prepare(Indices units) = 0;
  double beam() const { return beam_; }

 private:
  SecondOrderLattice lattice_;
  double usual_beam_;
  double beam_;
  std::size_t length_ = 0;
  const Matrix* adjustments_ = nullptr;
};

}  // namespace tagline::learn

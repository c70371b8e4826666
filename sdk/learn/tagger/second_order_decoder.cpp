#include <algorithm>
#include <tagline/learn/tagger/second_order_decoder.hpp>

namespace tagline::learn {

bool SecondOrderDecoder::decode(Indices units, const Matrix* adjustments,
                                std::vector<Label>& path) {
  beam_ = usual_beam_;
  length_ = units.size();
  adjustments_ = adjustments;
  prepare(units);
  return lattice_.search(*this, length_, adjustments, beam_, path);
}

void SecondOrderDecoder::best_paths(std::size_t count, std::vector<RankedPath>& paths) {
  constexpr int max_widenings = 3;
  constexpr double min_widened_beam = 1000;  // squaring gets a beam near 1 nowhere
  lattice_.best_paths(count, paths);
  std::vector<Label> path;
  for (int i = 0; i < max_widenings && beam_ > 0 && paths.size() < count; ++i) {
    beam_ = std::max(beam_ * beam_, min_widened_beam);
    if (!lattice_.search(*this, length_, adjustments_, beam_, path)) return;
    lattice_.best_paths(count, paths);
  }
}

}  // namespace tagline::learn

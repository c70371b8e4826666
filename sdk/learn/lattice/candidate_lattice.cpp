#include <tagline/learn/lattice/candidate_lattice.hpp>

namespace tagline::learn {

// There are too many pairs of labels for a matrix, so the previous label is mixed into the keys of
// the features that see it. These keys are part of the model format.
std::span<const std::uint64_t> CandidateLattice::extract(const Extractor& extractor,
                                                         Indices units) {
  constexpr std::uint64_t transition_key = 0x510E527FADE682D1;
  constexpr std::uint64_t start = ~std::uint64_t{0};
  features.clear();
  keys_.clear();
  const auto add_key = [&](std::uint64_t key, float value) {
    if (value != 1 || !features.values.empty()) {
      features.values.resize(keys_.size(), 1);
      features.values.push_back(value);
    }
    keys_.push_back(key);
  };
  for (const auto t : Indices(0, units.size())) {
    const Site site{units, units.first() + t};
    const auto add_after = [&](std::uint64_t previous) {
      add_key(mix(transition_key, previous), 1);
      for (const auto number : extractor.pair_templates()) {
        extractor.apply(number, site,
                        [&](auto key, float value) { add_key(mix(key, previous), value); });
      }
    };
    for (const auto number : extractor.observation_templates())
      extractor.apply(number, site, add_key);
    if (t == 0) add_after(start);
    features.starts.push_back(keys_.size());
    for (std::size_t slot = 0; slot < slots_before(t); ++slot) {
      add_after(candidates[t - 1][slot]);
      features.starts.push_back(keys_.size());
    }
  }
  features.rows.resize(keys_.size());
  return keys_;
}

}  // namespace tagline::learn

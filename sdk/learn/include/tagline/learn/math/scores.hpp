// The scores of a sequence: what features and weights give, and a lattice takes.
#pragma once

#include <cstdint>
#include <tagline/learn/math/matrix.hpp>

namespace tagline::learn {

using Label = std::uint32_t;

// A chain's transitions have L + 2 rows: one for each previous label, then these two.
constexpr std::size_t start_row(std::size_t labels) { return labels; }
constexpr std::size_t end_row(std::size_t labels) { return labels + 1; }
constexpr std::size_t chain_rows(std::size_t labels) { return labels + 2; }
// A label-pair feature has L + 1: one for each previous label, then the start.
constexpr std::size_t pair_rows(std::size_t labels) { return labels + 1; }

// What a model says about one sequence.
struct Scores {
  Matrix emissions;  // a row for each position
  Matrix pairs;      // empty, or pair_rows(L) for each position: added to the transitions into it
  const Matrix* transitions = nullptr;  // the weights that no observation conditions
};

}  // namespace tagline::learn

// CRFsuite's model file. docs/reference/model-file.md gives its layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tagline/learn/math/scores.hpp>
#include <vector>

namespace tagline::learn {

// A first-order chain over named attributes, with no bias and no weights for a sequence's edges.
struct CrfsuiteModel {
  static constexpr const char* signature = "lCRF";
  static constexpr std::size_t max_labels = 8192;

  struct Weight {
    std::uint32_t source;  // an attribute, or the previous label
    Label label;
    double value;
    bool operator==(const Weight&) const = default;
  };

  std::vector<std::string_view> labels;
  std::vector<std::string_view> attributes;
  // Both in the order of their sources.
  std::vector<Weight> states;
  std::vector<Weight> transitions;

  // Its names point into `file`. Throws an Error that says what is wrong with a damaged one.
  static CrfsuiteModel read(std::string_view file);
  std::string write() const;

  // With chain_rows(L).
  Matrix transition_matrix() const;

  bool operator==(const CrfsuiteModel&) const = default;
};

}  // namespace tagline::learn

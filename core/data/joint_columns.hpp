// Several columns that a stage learns as one, which is named "pos + xpos + feats".
#pragma once

#include <string>

#include "core/base/suggest.hpp"
#include "core/batch/layers.hpp"

namespace tagline::core {

std::string joint_column(const Names& columns);
// Of any other column, just itself.
Names columns_in(std::string_view column);
inline bool is_joint(std::string_view column) { return columns_in(column).size() > 1; }

// As labels/joint.hpp spells them.
LayerPtr joint_labels(const LayerSet& columns, const std::string& column);

}  // namespace tagline::core

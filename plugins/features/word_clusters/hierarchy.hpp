#pragma once

#include <string>

#include "bigrams.hpp"

namespace tagline::word_clusters {

// Merges the two clusters whose union loses least likelihood, until one is left (Brown et al.
// 1992). Returns each cluster's path of 0s and 1s from the root of that tree.
std::vector<std::string> paths_of(ClusterPairs pairs);

}  // namespace tagline::word_clusters

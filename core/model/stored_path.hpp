// A path as a model keeps it: enough to find the file again, but with no folder's name.
//
// It leads from the model's folder, or from the root if the two share no other. Each folder on the
// way down is a 16-bit hash of its name, to be matched with the names that are there:
//   test.txt    ../#1c9e/test.txt    #/#77b0/#1c9e/test.txt
#pragma once

#include <string>

#include "core/base/suggest.hpp"

namespace tagline::core {

// Both are absolute.
std::string store_path(const std::string& path, const std::string& folder);

// The files that a stored path can mean, for a model in `folder`.
Names files_at(const std::string& stored, const std::string& folder);

}  // namespace tagline::core

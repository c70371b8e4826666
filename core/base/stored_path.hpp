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

// A folder's way leads from the root, as a model may need it when it has no file of its own.
std::string store_folder(const std::string& path);
bool is_stored_folder(std::string_view text);
// Failing that way, it tries the way's ends from the current folder; and failing those, gives "".
std::string find_folder(std::string stored);

}  // namespace tagline::core

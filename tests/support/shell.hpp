#pragma once

#include <string>

namespace tagline::tests {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

// Runs bash commands in `folder`, stopping at the first that fails. The built `tagline` is first on
// the PATH, and $SOURCE and $BUILD name the two trees.
Outcome shell(const std::string& folder, const std::string& commands);

}  // namespace tagline::tests

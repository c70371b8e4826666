#pragma once

#include <string>
#include <tagline/host.hpp>
#include <vector>

namespace tagline::word_clusters {

struct Member {
  std::string path;
  std::string word;
  std::uint64_t count = 0;
};

// Reads lines of a path, a word and perhaps a count, as Brown clustering tools write them.
// The commonest words come first in the result.
std::vector<Member> read_paths(const Path& file, const Host& host);

}  // namespace tagline::word_clusters

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace tagline::reranker {

struct Answer {
  std::string text;
  double probability;
};

// The `count` likeliest ways to spell a line by taking one answer for each of its parts, which are
// independent. Each part's answers, and the result, have the likeliest first.
std::vector<Answer> spell_line(std::span<const std::vector<Answer>> parts, std::size_t count);

}  // namespace tagline::reranker

// Where running text has spaces, for files that keep only its tokens.
#pragma once

#include <span>
#include <string_view>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::core {

class Spacing {
 public:
  // Judges from a whole corpus what its tokens are.
  explicit Spacing(Layer words);

  // For each token of a sentence, whether a space comes before it.
  std::vector<bool> spaces(std::span<const std::string_view> tokens) const;

 private:
  bool keeps_marks_ = false;     // as in "St.,", so spaces alone separated the tokens
  bool are_characters_ = false;  // of unspaced text, so its numbers are in pieces too
};

// Whether the next sentence follows this token at once, as in Chinese. Thai has a space there.
bool joins_next_sentence(std::string_view token);

}  // namespace tagline::core

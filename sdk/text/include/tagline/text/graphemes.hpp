#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tagline::text {

// These replace `offsets` with the byte at which each character begins, and then the text's size.
void cut_code_points(std::string_view text, std::vector<std::uint32_t>& offsets);

// Finds grapheme clusters: what a reader takes for one character, such as a letter and its accents.
// They are those of Unicode 15.0, whichever ICU is installed.
class GraphemeCutter {
 public:
  void cut(std::string_view text, std::vector<std::uint32_t>& offsets);
};

}  // namespace tagline::text

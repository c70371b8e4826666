#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace tagline::text {

// These replace `offsets` with the byte at which each character begins, and then the text's size.
void cut_code_points(std::string_view text, std::vector<std::uint32_t>& offsets);

// Finds grapheme clusters: what a reader takes for one character, such as a letter and its accents.
// It has state, so keep one in each thread's Scratch.
class GraphemeCutter {
 public:
  GraphemeCutter();
  ~GraphemeCutter();

  void cut(std::string_view text, std::vector<std::uint32_t>& offsets);

 private:
  struct Rules;
  std::unique_ptr<Rules> rules_;  // made for the first text that needs them
};

}  // namespace tagline::text

#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tagline::text {

// Counts the lines of a table of words that are left out because their word is a space or a tab.
class BlankWords {
 public:
  void add(std::uint64_t line) {
    if (count_++ == 0) first_line_ = line;
  }

  // The warning to give, if there were any.
  std::optional<std::string> describe(const std::string& file) const {
    if (count_ == 0) return std::nullopt;
    return file + ":" + std::to_string(first_line_) + ": left out " + std::to_string(count_) +
           (count_ == 1 ? " word that is" : " words that are") + " only white space";
  }

 private:
  std::uint64_t count_ = 0;
  std::uint64_t first_line_ = 0;
};

}  // namespace tagline::text

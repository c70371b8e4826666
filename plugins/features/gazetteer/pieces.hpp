#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::gazetteer {

// Entries and text are compared piece by piece, so that it cannot matter where a tokenizer split.
// A piece is a run of letters, a run of digits, or any other single character; so is a letter of a
// script that has no spaces. "St." and "St ." have the same pieces; "the rapist" and "therapist" do
// not. The hashes of pieces are part of the model format.
class PieceSplitter {
 public:
  PieceSplitter(bool ignore_case, std::string_view language)
      : ignore_case_(ignore_case), language_(language) {}

  // Appends the hash of each piece.
  void split(std::string_view written, std::vector<std::uint64_t>& pieces);

 private:
  std::string_view normalise(std::string_view written);

  bool ignore_case_;
  std::string language_;
  std::string normal_;
  std::string buffer_;
};

}  // namespace tagline::gazetteer

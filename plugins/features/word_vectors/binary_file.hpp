// word2vec's binary format: a line with the counts of words and of dimensions; then for each word
// its bytes, a space, its numbers as 32-bit floats, and perhaps a line feed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vector_file.hpp"

namespace tagline::word_vectors {

// By the first bytes of a file, and by its name where those are too few to tell.
bool is_binary(std::string_view start, std::string_view name);

class BinaryParser {
 public:
  explicit BinaryParser(std::string name) : name_(std::move(name)) {}

  // The file's bytes, in stretches of any size.
  void read(std::string_view bytes, const TakeVector& take);
  // Fails unless all that the header promised has come.
  void finish() const;
  // Of the words that were not UTF-8, since word2vec cuts long ones off in mid-character.
  void warn_of_left_out(const Host& host) const;

 private:
  bool read_header(std::string_view& rest);
  bool read_entry(std::string_view& rest, const TakeVector& take);
  Error fault(std::string_view what) const;

  std::string name_;
  std::string unread_;
  std::vector<float> vector_;
  std::uint64_t promised_count_ = 0;
  std::uint64_t count_ = 0;
  std::uint64_t left_out_ = 0;
};

}  // namespace tagline::word_vectors

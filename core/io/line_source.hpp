#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/io/byte_source.hpp"

namespace tagline::core {

struct Line {
  std::string_view text;
  std::uint64_t number = 0;
  bool goes_on = false;     // this is a piece of a long line, and not its last
  bool is_damaged = false;  // it has a NUL in place of each run of bytes that are not text
};

// Why no file can be read in this encoding, or "" if ICU knows it.
std::string why_unknown_encoding(const std::string& name);

// Valid UTF-8 lines, without their ends or a byte-order mark. What it gives, and where it fails,
// never depends on how a pipe delivered the bytes.
class LineSource {
 public:
  struct Options {
    std::string encoding = "UTF-8";
    std::string encoding_advice;  // ends the message about bytes that are not in the encoding
    // A longer line comes in pieces of this size, split anywhere. With 0, lines come whole.
    std::size_t piece_bytes = 0;
    // Bad bytes spoil only their line, unless the file's first bytes show that it is not such text.
    bool keeps_damaged_lines = false;
  };

  LineSource(const std::string& path, Options options);
  LineSource(const LineSource&) = delete;
  LineSource& operator=(const LineSource&) = delete;
  ~LineSource();

  const ByteSource& bytes() const { return bytes_; }
  // False at the end. The line's text is valid until the next call of this or `is_ready`.
  bool next(Line& line);
  // Whether `next` would return at once.
  bool is_ready();
  // Frees the room that a long line took. That too ends the life of its text.
  void shrink();

 private:
  class Decoder;

  bool holds_line();
  void read_more();
  bool is_other_kind_of_file() const;
  std::string describe_bad_bytes() const;
  void check_for_damage(Line& line) const;
  void append_with_plain_line_ends(std::string_view text);

  ByteSource bytes_;
  Options options_;
  std::unique_ptr<Decoder> decoder_;
  std::size_t longest_;

  std::string first_bytes_;  // which may show why the file is not text
  std::string text_;
  std::size_t start_ = 0;  // of the next line
  std::size_t end_ = 0;    // no line ends between start_ and here
  std::uint64_t number_ = 1;
  std::uint64_t piece_line_ = 0;  // the last that came in pieces
  std::size_t held_returns_ = 0;
  bool is_at_start_ = true;
  bool has_ended_ = false;
  bool ends_in_bad_bytes_ = false;
  bool has_damage_ = false;
};

// A whole file in UTF-8, with its line ends and any byte-order mark as they are.
std::string read_text(const std::string& path, const LineSource::Options& options);

}  // namespace tagline::core

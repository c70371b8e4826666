#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/io/byte_source.hpp"
#include "core/io/transcoder.hpp"

namespace tagline::core {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Line {
  std::string_view text;
  std::uint64_t number = 0;
  bool goes_on = false;       // this is a piece of a long line, and not its last
  bool is_damaged = false;    // it has a NUL in place of each run of bytes that are not text
  std::string_view verbatim;  // if it is kept: the line as written, with its end and any mark
};

// How much of the start of `verbatim` some `text` comes from, which may be several lines.
std::size_t verbatim_size(std::string_view verbatim, std::string_view text,
                          bool doubles_quotes = false);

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
    bool keeps_verbatim = false;
    std::optional<std::string_view> content;  // as for ByteSource
  };

  LineSource(const std::string& path, Options options);

  const ByteSource& bytes() const { return bytes_; }
  // False at the end. The line's text is valid until the next call of this or `is_ready`.
  bool next(Line& line);
  // Whether `next` would return at once.
  bool is_ready();
  // Frees the room that a long line took. That too ends the life of its text.
  void shrink();

 private:
  bool holds_line();
  void read_more();
  bool is_other_kind_of_file() const;
  std::string describe_bad_bytes() const;
  void take_verbatim(std::size_t size, Line& line);
  void check_for_damage(Line& line) const;
  void append_with_plain_line_ends(std::string_view text);

  ByteSource bytes_;
  Options options_;
  Transcoder decoder_;
  std::size_t longest_;

  std::string first_bytes_;  // which may show why the file is not text
  std::string text_;
  std::size_t start_ = 0;  // of the next line
  std::size_t end_ = 0;    // no line ends between start_ and here
  std::uint64_t number_ = 1;
  std::uint64_t piece_line_ = 0;  // the last that came in pieces
  std::string verbatim_;
  std::size_t verbatim_start_ = 0;
  std::size_t held_returns_ = 0;
  bool has_met_nul_ = false;
  bool is_at_start_ = true;
  bool has_ended_ = false;
  bool ends_in_bad_bytes_ = false;
  bool has_damage_ = false;
};

// A whole file in UTF-8, with its line ends and any byte-order mark as they are.
std::string read_text(const std::string& path, const LineSource::Options& options);

}  // namespace tagline::core

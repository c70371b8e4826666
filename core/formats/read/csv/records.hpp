// From lines to records of cells, as RFC 4180 has them. A quote inside a cell that does not begin
// with one is an ordinary character, as it is to spreadsheets.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/suggest.hpp"

namespace tagline::core::csv {

struct Record {
  Names cells;  // trimmed, unless quoted or all spaces
  // Where each one's text begins, and where it ends with its quotes, in the lines joined by LFs.
  struct Place {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool is_quoted = false;
  };
  std::vector<Place> places;
  std::uint64_t line = 0;
  std::size_t line_count = 0;
  bool has_stray_quote = false;  // text follows a closing quote

  // Empty past the last.
  std::string_view operator[](std::size_t place) const {
    return place < cells.size() ? std::string_view(cells[place]) : std::string_view();
  }
  std::size_t filled_count() const;
};

class RecordSplitter {
 public:
  explicit RecordSplitter(char separator = ',') : separator_(separator) {}

  // Whether the line ends a record, which lasts until the next call.
  bool add(std::string_view line, std::uint64_t number);
  // Makes the record of a line in which quotes are ordinary characters.
  void add_literally(std::string_view line, std::uint64_t number);
  Record& record() { return record_; }
  bool is_in_quotes() const { return is_in_quotes_; }
  char separator() const { return separator_; }

 private:
  void read_quoted(std::string_view& rest);

  char separator_;
  Record record_;
  std::size_t size_ = 0;  // of its lines so far
  bool is_in_quotes_ = false;
  bool heeds_quotes_ = true;
};

// The separator that a first line such as "sep=;" declares.
std::optional<char> declared_separator(std::string_view line);

// The first lines of a file, by which its layout is judged.
class Sample {
 public:
  static constexpr std::size_t max_lines = 200;

  void add(std::string_view line, std::uint64_t number);
  bool is_full() const { return lines_.size() >= max_lines; }
  // The one that a line such as "sep=;" gave, or else that which gives most records one width.
  char separator() const;
  // Those that the lines complete; `splitter` is left to go on with the next.
  std::vector<Record> records(RecordSplitter& splitter) const;

 private:
  std::vector<std::pair<std::string, std::uint64_t>> lines_;
  char declared_ = '\0';
};

}  // namespace tagline::core::csv

#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/io/line_source.hpp"

namespace tagline::core {

struct WrittenRecord {
  std::string_view json;
  std::uint64_t line = 0;    // its first
  std::uint64_t number = 0;  // from 1; 0 where the line says it all
};

// Finds the records in lines of JSON: one a line, in arrays, or spread over lines one after
// another. The first record shows which. It holds one record at a time, and checks only as much
// syntax as it takes to find the record's end.
class RecordSplitter {
 public:
  using Visit = std::function<void(const WrittenRecord&)>;

  RecordSplitter(std::string source, Visit visit)
      : source_(std::move(source)), visit_(std::move(visit)) {}

  void take(const Line& line);
  // Fails if the input was cut short.
  void finish();

 private:
  enum class Layout : std::uint8_t { unknown, lines, free };

  void take_line(const Line& line);
  std::size_t skip_to_record(std::string_view text);
  std::size_t extend_record(std::string_view text);
  void append(std::string_view text);
  void end_record();

  std::string source_;
  Visit visit_;
  Layout layout_ = Layout::unknown;
  std::uint64_t line_ = 0;

  std::string record_;  // so far
  std::uint64_t first_line_ = 0;
  std::uint64_t count_ = 0;
  std::size_t depth_ = 0;
  bool is_in_record_ = false;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
  bool is_in_array_ = false;
  bool array_is_empty_ = false;
};

}  // namespace tagline::core

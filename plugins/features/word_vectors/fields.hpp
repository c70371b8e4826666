// The parts of a line of a vector file.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tagline::word_vectors {

// Finding principal components takes its square.
inline constexpr std::size_t max_file_dimensions = 4096;

template <class Number>
std::optional<Number> parse(std::string_view field) {
  Number number{};
  const auto [end, error] = std::from_chars(field.begin(), field.end(), number);
  return error == std::errc() && end == field.end() ? std::optional(number) : std::nullopt;
}

// Lines are read from the right, because a word may hold spaces.
inline std::string_view take_last_field(std::string_view& line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  std::size_t start = line.size();
  while (start > 0 && !is_blank(line[start - 1])) --start;
  const std::string_view field = line.substr(start);
  while (start > 0 && is_blank(line[start - 1])) --start;
  line = line.substr(0, start);
  return field;
}

struct Header {
  std::uint64_t count;
  std::size_t dimensions;
};

inline std::optional<Header> parse_header(std::string_view line) {
  const auto dimensions = parse<std::size_t>(take_last_field(line));
  const auto count = parse<std::uint64_t>(line);
  return dimensions && count ? std::optional(Header{*count, *dimensions}) : std::nullopt;
}

}  // namespace tagline::word_vectors

#include "paths_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <tagline/text/blank_words.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::word_clusters {
namespace {

// Tabs part the fields if there are any, so that a word may hold spaces.
std::vector<std::string_view> fields_of(std::string_view line) {
  const char separator = line.find('\t') == std::string_view::npos ? ' ' : '\t';
  std::vector<std::string_view> fields;
  while (!line.empty()) {
    const std::size_t end = std::min(line.find(separator), line.size());
    const std::string_view field = text::trim(line.substr(0, end));
    if (!field.empty() || separator == '\t') fields.push_back(field);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return fields;
}

bool read_count(std::string_view field, std::uint64_t& count) {
  const auto [end, error] = std::from_chars(field.begin(), field.end(), count);
  return error == std::errc() && end == field.end();
}

// A path and a tab, then nothing but white space before the count, if there is one.
bool has_blank_word(std::string_view line, const std::vector<std::string_view>& fields) {
  if (fields[0].find_first_not_of("01") != std::string_view::npos) return false;
  if (fields.size() == 1)
    return line.size() > fields[0].size() + 1 && line[fields[0].size()] == '\t';
  std::uint64_t count = 0;
  return fields.size() > 2 && read_count(fields.back(), count) &&
         std::all_of(fields.begin() + 1, fields.end() - 1,
                     [](auto field) { return field.empty(); });
}

}  // namespace

std::vector<Member> read_paths(const Path& file, const Host& host) {
  std::vector<Member> members;
  text::BlankWords blank_words;
  host.read_whole_lines(file, [&](std::string_view line, std::uint64_t number) {
    const auto fields = fields_of(text::trim(line));
    if (fields.empty()) return;
    if (has_blank_word(line, fields)) return blank_words.add(number);
    std::uint64_t count = 0;
    const bool is_whole =
        fields.size() == 2 || (fields.size() == 3 && read_count(fields[2], count));
    if (!is_whole || fields[1].empty() ||
        fields[0].find_first_not_of("01") != std::string_view::npos) {
      throw Error(fmt::format(
          "{}:{}: expected a path of 0s and 1s, a word and perhaps its count, but found '{}'; fix "
          "the line, or name the file in 'text' if it is text to learn from",
          file.name, number, text::first_code_points(line, 60)));
    }
    members.push_back({std::string(fields[0]), std::string(fields[1]), count});
  });
  if (const auto message = blank_words.describe(file.name)) host.warn(*message);
  if (members.empty())
    throw Error(fmt::format("{} has no clusters; is it the right file?", file.name));
  std::ranges::stable_sort(members, std::greater{}, &Member::count);
  return members;
}

}  // namespace tagline::word_clusters

#include "core/formats/read/json_object.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/io/limits.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using Json = nlohmann::json;

std::size_t closing_quote(std::string_view line, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < line.size() && line[at] != '"') at += line[at] == '\\' ? 2 : 1;
  return at;
}

}  // namespace

Cells written_members(std::string_view line) {
  Cells members;
  std::size_t depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char byte = line[at];
    if (byte == '"') {
      at = closing_quote(line, at);
    } else if (byte == '{' || byte == '[') {
      if (++depth == 1) start = at + 1;
      if (depth > limits::json_depth) {
        throw BadRecord(fmt::format("the record is nested more than {} deep", limits::json_depth));
      }
    } else if (depth > 0 && (byte == ',' || byte == '}' || byte == ']')) {
      if (depth == 1) members.push_back(trimmed(line.substr(start, at - start)));
      if (depth == 1) start = at + 1;
      if (byte != ',') --depth;
    }
  }
  return members;
}

Json parse_object(std::string_view line) {
  try {
    Json json = Json::parse(line);
    if (json.is_object()) return json;
  } catch (const Json::parse_error& error) {
    std::size_t near = std::min(error.byte, line.size());
    near -= std::min<std::size_t>(near, 15);
    while (near > 0 && !starts_code_point(line[near])) --near;
    throw BadRecord(fmt::format(
        "expected a whole JSON object on the line, but it goes wrong at byte {}, near '{}'",
        error.byte, excerpt(line.substr(near))));
  } catch (const Json::out_of_range&) {
    throw BadRecord("a number is too large");
  }
  throw BadRecord(R"(expected an object on each line, such as {"text": "..."})");
}

std::string name_of_member(std::string_view written) {
  return Json::parse(written.substr(0, closing_quote(written, 0) + 1)).get<std::string>();
}

std::string_view after_name(std::string_view written) {
  return written.substr(closing_quote(written, 0) + 1);
}

}  // namespace tagline::core

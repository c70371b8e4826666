#include "core/formats/read/json/syntax.hpp"

#include <fmt/format.h>

#include <cmath>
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

constexpr const char* expected_object =
    R"(expected a record, such as {"text": "..."} or ["...", {"entities": []}])";

Json parse_or_explain(std::string_view record) {
  try {
    return Json::parse(record);
  } catch (const Json::parse_error& error) {
    const std::size_t at = std::min(error.byte, record.size());
    std::size_t near = at - std::min<std::size_t>(at, 15);
    while (near > 0 && !starts_code_point(record[near])) --near;
    throw BadRecord(
        fmt::format("expected a whole JSON object, but it goes wrong at byte {}, near '{}'",
                    error.byte, excerpt(record.substr(near))),
        static_cast<std::size_t>(std::ranges::count(record.substr(0, at - 1), '\n')));
  } catch (const Json::out_of_range&) {
    throw BadRecord("a number is too large");
  }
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

std::string with_null_for_non_finite(std::string_view json) {
  std::string out;
  while (!json.empty()) {
    std::size_t size = json.front() == '"' ? std::min(closing_quote(json, 0) + 1, json.size()) : 1;
    std::string_view piece = json.substr(0, size);
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!json.starts_with(word)) continue;
      size = word.size();
      piece = "null";
    }
    out.append(piece);
    json.remove_prefix(size);
  }
  return out;
}

Json parse_object(std::string_view record) {
  Json json = Json::parse(record, nullptr, false);
  if (json.is_discarded()) json = parse_or_explain(with_null_for_non_finite(record));
  if (!json.is_object()) throw BadRecord(expected_object);
  return json;
}

std::string object_from_pair(std::string_view record) {
  const Cells parts = written_members(record);
  const Json pair = parse_or_explain(with_null_for_non_finite(record));
  if (pair.size() != 2 || !pair[0].is_string() || !pair[1].is_structured()) {
    throw BadRecord(expected_object);
  }
  if (pair[1].is_array()) return fmt::format(R"({{"text":{},"entities":{}}})", parts[0], parts[1]);
  return fmt::format(R"({{"text":{}{}{})", parts[0], pair[1].empty() ? "" : ",",
                     parts[1].substr(1));
}

const Json* member(const Json& object, std::initializer_list<std::string_view> keys) {
  if (!object.is_object()) return nullptr;
  for (const std::string_view key : keys) {
    // Records have few members, and most keys differ from theirs in length.
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
      if (name == key && !value.is_null()) return &value;
    }
  }
  return nullptr;
}

bool is_whole_number(const Json* value) {
  return value != nullptr && value->is_number() &&
         std::trunc(value->get<double>()) == value->get<double>();
}

std::string label_in(const Json& value) {
  if (value.is_number_integer()) return value.dump();
  if (value.is_string() && !value.get_ref<const std::string&>().empty()) return value;
  throw BadRecord(fmt::format("expected a word or a label but found {}", shown(value)));
}

std::string shown(const Json& value) {
  return value.is_null() ? "null or NaN" : excerpt(value.dump());
}

std::string name_of_member(std::string_view written) {
  const std::string_view quoted = written.substr(0, closing_quote(written, 0) + 1);
  if (quoted.find('\\') != std::string_view::npos) return Json::parse(quoted).get<std::string>();
  return std::string(quoted.substr(1, quoted.size() - 2));
}

std::string_view after_name(std::string_view written) {
  return written.substr(closing_quote(written, 0) + 1);
}

}  // namespace tagline::core

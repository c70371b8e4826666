// The syntax of one JSON record, whatever its members mean.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>

#include "core/io/cells.hpp"

namespace tagline::core {

// Says what is wrong with a record, but not where it is.
class BadRecord : public std::runtime_error {
 public:
  explicit BadRecord(const std::string& fault, std::size_t lines = 0)
      : std::runtime_error(fault), lines_down(lines) {}

  std::size_t lines_down;  // from the record's first line to the fault
};

// The members of the outermost object, each as written, so that a number keeps its digits. This
// comes before parsing, which it guards against deep nesting.
Cells written_members(std::string_view record);
std::string name_of_member(std::string_view written);
// From the end of the name: the colon and the value.
std::string_view after_name(std::string_view written);

// Python writes NaN, Infinity and -Infinity, which are not JSON.
std::string with_null_for_non_finite(std::string_view json);

// Those three are read as null.
nlohmann::json parse_object(std::string_view record);

// spaCy's ["text", {"entities": [...]}], or ["text", [...]], written as an object.
std::string object_from_pair(std::string_view record);

// The first of these members that is there and not null.
const nlohmann::json* member(const nlohmann::json& object,
                             std::initializer_list<std::string_view> keys);
// Data frames write 3 as 3.0.
bool is_whole_number(const nlohmann::json* value);
// A string that is not empty, or an integer's digits.
std::string label_in(const nlohmann::json& value);
// For a message.
std::string shown(const nlohmann::json& value);

}  // namespace tagline::core

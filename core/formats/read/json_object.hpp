// The syntax of one JSON object, whatever its members mean.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>

#include "core/io/cells.hpp"

namespace tagline::core {

// Says what is wrong with a record, but not where it is.
class BadRecord : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The members of the outermost object, each as written, so that a number keeps its digits. This
// comes before parsing, which it guards against deep nesting.
Cells written_members(std::string_view line);
std::string name_of_member(std::string_view written);
// From the end of the name: the colon and the value.
std::string_view after_name(std::string_view written);

nlohmann::json parse_object(std::string_view line);

}  // namespace tagline::core

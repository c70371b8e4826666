// What `eval --errors` and `check --labels` share: their flags, their JSON and their output.
#pragma once

#include <functional>

#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/review/label_check.hpp"

namespace tagline::cli {

Flags report_flags();

JsonValue to_json_value(const std::vector<core::LabelError>& errors);
JsonValue to_json_value(const std::vector<core::Inconsistency>& phrases);

// Where a report goes, and in which form.
class ReportOutput {
 public:
  // Fails now if it cannot be written. `list_flag` is the one that asks for lists.
  ReportOutput(const Arguments& arguments, const std::string& list_flag);

  // The most to list under each heading of the text.
  std::size_t top() const { return top_; }
  void write(const std::string& text, const Json& json,
             const std::function<std::string()>& page) const;

 private:
  std::string path_;
  bool is_json_;
  bool is_page_;
  std::size_t top_;
};

}  // namespace tagline::cli

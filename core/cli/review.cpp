#include "core/cli/review.hpp"

#include <unistd.h>

#include <cmath>

#include "core/base/output_file.hpp"
#include "core/report/frame.hpp"

namespace tagline::cli {
namespace {

constexpr std::size_t top_on_a_terminal = 10;

JsonValue place_as_json(const core::FilePlace& place) {
  return {{"file", place.file}, {"line", place.line}};
}

}  // namespace

Flags report_flags() {
  return {json_flag(),
          {"top", "N", "List only the first N of each kind (default on a terminal: 10)"},
          {.name = "output",
           .value = "FILE",
           .help = "Write to FILE: a .html page that can be filtered, or .json",
           .letter = 'o'}};
}

JsonValue to_json_value(const std::vector<core::LabelError>& errors) {
  JsonValue list = JsonValue::array();
  for (const core::LabelError& error : errors) {
    list.push_back(
        {{"kind", name_of(error.kind)},
         {"layer", error.layer},
         {"file", error.place.file},
         {"line", error.place.line},
         {"text", error.text},
         {"gold", error.gold},
         {"predicted", error.predicted},
         {"score", error.score ? JsonValue(std::round(*error.score * 1e6) / 1e6) : JsonValue()},
         {"gold_text", error.gold_text},
         {"predicted_text", error.predicted_text},
         {"before", error.before},
         {"after", error.after}});
  }
  return list;
}

JsonValue to_json_value(const std::vector<core::Inconsistency>& phrases) {
  JsonValue list = JsonValue::array();
  for (const auto& [layer, text, uses] : phrases) {
    list.push_back({{"layer", layer}, {"text", text}});
    for (const auto& [label, count, places] : uses) {
      list.back()["uses"].push_back({{"label", label},
                                     {"count", count},
                                     {"places", core::transformed(places, place_as_json)}});
    }
  }
  return list;
}

ReportOutput::ReportOutput(const Arguments& arguments, const std::string& list_flag)
    : path_(arguments.find("output").value_or("-")),
      is_json_(core::format_of_path(path_) == core::Format::json || arguments.has("json")),
      is_page_(core::format_of_path(path_) == core::Format::html),
      top_(arguments.number("top", 1).value_or(isatty(STDOUT_FILENO) != 0 ? top_on_a_terminal
                                                                          : UINT32_MAX)) {
  if ((is_page_ || arguments.has("top")) && !arguments.has(list_flag))
    throw UsageError("{} needs --{}", is_page_ ? "a page" : "--top", list_flag);
  if (arguments.has("top") && (is_page_ || is_json_))
    throw UsageError("--top is for text; a page and JSON list all");
  if (path_ == "-") return;
  if (is_page_ == is_json_ || path_.ends_with(".gz"))
    throw UsageError(
        "--output takes a name that ends in .html, or in .json; for text, redirect standard "
        "output");
  core::OutputFile::check(path_);
  // Data is JSON too, but never set out as a report is.
  core::refuse_to_destroy(path_, "a report of tagline's", [&](std::string_view bytes) {
    return is_page_ ? core::report::is_own_page(bytes)
                    : bytes.starts_with("{\n  \"") &&
                          bytes.substr(bytes.find("\": ") + 1).starts_with(": {\n");
  });
}

void ReportOutput::write(const std::string& text, const Json& json,
                         const std::function<std::string()>& page) const {
  if (path_ == "-") return print(is_json_ ? json.text() : text);
  core::write_file(path_, is_page_ ? page() : json.text());
}

}  // namespace tagline::cli

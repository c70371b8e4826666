// Label Studio's exports: tasks in full, and the rows of JSON-MIN, one for each annotation.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/base/suggest.hpp"

namespace tagline::core {

struct LabelStudioTask {
  const nlohmann::json* data = nullptr;      // the text is one of its members
  std::vector<const nlohmann::json*> spans;  // each with a start, an end and labels
  std::string target;                        // the interface's name for the text that they are in
  const char* why_not_gold = nullptr;
  bool has_other_results_only = false;  // as in a project that classifies whole texts
  std::string fault;                    // why its gold cannot be read, if so
};

bool is_full_task(const nlohmann::json& record);
bool is_short_task(const nlohmann::json& record);
// The record is one of those.
LabelStudioTask read_task(const nlohmann::json& record);

// The members of its data that may be the text. If it has spans, they hold those.
Names text_keys(const LabelStudioTask& task);

// The same for two annotations that mark the same spans.
std::string spans_as_text(const std::vector<const nlohmann::json*>& spans);

}  // namespace tagline::core

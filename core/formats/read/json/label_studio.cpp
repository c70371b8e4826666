#include "core/formats/read/json/label_studio.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>

#include "core/formats/read/json/syntax.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using Json = nlohmann::json;

bool is_set(const Json& annotation, std::string_view flag) {
  const Json* value = member(annotation, {flag});
  return value != nullptr && *value == true;
}

std::string string_at(const Json& object, std::string_view key) {
  const Json* value = member(object, {key});
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

void read_results(const Json& annotation, LabelStudioTask& task) {
  const Json* results = member(annotation, {"result"});
  if (results == nullptr || !results->is_array()) {
    task.fault = fmt::format(R"(expected a list "result" in the annotation {})", shown(annotation));
    return;
  }
  std::string unreadable;
  for (const Json& result : *results) {
    const Json* value = member(result, {"value"});
    if (value == nullptr) continue;
    const std::string type = string_at(result, "type");
    if (type != "labels" && member(*value, {"labels"}) == nullptr) {
      const bool is_span = type.ends_with("labels") || type == "taxonomy";
      if (is_span && member(*value, {"start"}) != nullptr) unreadable = type;
      continue;
    }
    const std::string target = string_at(result, "to_name");
    if (!task.spans.empty() && target != task.target) {
      task.fault = fmt::format("the task has spans in two texts, '{}' and '{}'; export one of them",
                               excerpt(task.target), excerpt(target));
    }
    task.target = target;
    task.spans.push_back(value);
  }
  task.has_other_results_only = task.spans.empty() && !results->empty();
  if (task.spans.empty() && !unreadable.empty()) {
    task.fault = fmt::format("the task's spans are '{}', but only 'labels' in plain text are read",
                             excerpt(unreadable));
  }
}

LabelStudioTask read_full_task(const Json& record) {
  LabelStudioTask task{.data = member(record, {"data"}), .why_not_gold = "with no annotation"};
  std::vector<const Json*> standing;
  for (const std::string_view key : {"annotations", "completions"}) {
    const Json* list = member(record, {key});
    if (list == nullptr || !standing.empty()) continue;
    for (const Json& annotation : *list) {
      task.why_not_gold = "cancelled";
      if (is_set(annotation, "was_cancelled") || is_set(annotation, "skipped")) continue;
      standing.push_back(&annotation);
    }
  }
  if (standing.empty()) return task;
  task.why_not_gold = nullptr;
  const auto is_truth = [](const Json* annotation) { return is_set(*annotation, "ground_truth"); };
  if (std::ranges::any_of(standing, is_truth)) std::erase_if(standing, std::not_fn(is_truth));
  read_results(*standing.front(), task);
  for (const Json* annotation : std::span(standing).subspan(1)) {
    LabelStudioTask other;
    read_results(*annotation, other);
    if (spans_as_text(other.spans) == spans_as_text(task.spans)) continue;
    task.fault = fmt::format(
        "the task has {} annotations, whose spans differ; mark one as the ground truth, or delete "
        "the others",
        standing.size());
    break;
  }
  return task;
}

// A list is named for the control that made it. Controls for each region repeat its offsets.
LabelStudioTask read_short_task(const Json& record) {
  LabelStudioTask task{.data = &record};
  for (const Json& list : record) {
    if (!list.is_array()) continue;
    for (const Json& span : list) {
      if (member(span, {"labels"}) != nullptr) task.spans.push_back(&span);
    }
  }
  return task;
}

// Its first word, since the tool respells the line ends in a span's text.
bool may_hold(std::string_view text, const Json& span) {
  const std::string own = string_at(span, "text");
  const std::string_view start = trimmed(own);
  return text.find(start.substr(0, start.find_first_of(" \t\r\n\\"))) != std::string_view::npos;
}

}  // namespace

bool is_full_task(const Json& record) {
  const Json* data = member(record, {"data"});
  return data != nullptr && data->is_object() && member(record, {"text", "tokens"}) == nullptr;
}

bool is_short_task(const Json& record) {
  const Json* id = member(record, {"annotation_id"});
  if (id == nullptr || !id->is_number() || member(record, {"tokens"}) != nullptr) return false;
  // Other tools have such a member too, beside spans of their own kind.
  const Json* list = member(record, {"spans", "entities", "label", "labels"});
  return list == nullptr || !list->is_structured() || list->empty() || list->front().is_string() ||
         member(list->front(), {"labels"}) != nullptr;
}

LabelStudioTask read_task(const Json& record) {
  return is_full_task(record) ? read_full_task(record) : read_short_task(record);
}

Names text_keys(const LabelStudioTask& task) {
  static const Names bookkeeping{"id", "annotator", "created_at", "updated_at"};
  Names all;
  Names holding;
  for (const auto& [key, value] : task.data->get_ref<const Json::object_t&>()) {
    if (!value.is_string() || contains(bookkeeping, key)) continue;
    all.push_back(key);
    const auto& text = value.get_ref<const std::string&>();
    if (std::ranges::all_of(task.spans, [&](const Json* span) { return may_hold(text, *span); })) {
      holding.push_back(key);
    }
  }
  Names keys = holding.empty() ? all : holding;
  return contains(keys, task.target) ? Names{task.target} : keys;
}

std::string spans_as_text(const std::vector<const Json*>& spans) {
  Names lines;
  for (const Json* span : spans) {
    std::string& line = lines.emplace_back();
    for (const std::string_view key : {"start", "end", "labels"}) {
      const Json* value = member(*span, {key});
      line.append(value != nullptr ? value->dump() : "") += ' ';
    }
  }
  std::ranges::sort(lines);
  return join(lines);
}

}  // namespace tagline::core

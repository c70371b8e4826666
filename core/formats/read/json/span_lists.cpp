#include "core/formats/read/json/span_lists.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/formats/read/json/syntax.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

class SpanShapes {
 public:
  explicit SpanShapes(std::size_t text_size) : text_size_(static_cast<double>(text_size)) {}

  // With `has_type`, something around the value names a type, so offsets alone make a span.
  // NOLINTNEXTLINE(misc-no-recursion): a record's nesting is limited
  bool are_in(const nlohmann::json& value, bool has_type) const {
    if (value.is_string()) return is_quoted_list(value.get_ref<const std::string&>());
    if (value.is_primitive() || value.empty()) return false;
    if (value.is_array()) {
      if (value.front().is_primitive()) return is_tuple(value, has_type) || has_span_tags(value);
      return std::ranges::any_of(value, [&](const auto& item) { return are_in(item, has_type); });
    }
    const bool has_label = member(value, {"label", "labels", "tag", "entity"}) != nullptr;
    if (has_offsets(value)) return has_type || has_label || has_other_string(value);
    if (has_label && member(value, {"text", "mention", "span"}) != nullptr) return true;
    return std::ranges::any_of(value.get_ref<const nlohmann::json::object_t&>(), [&](auto& item) {
      return are_in(item.second, has_label || value.contains("type") || is_type(item.first));
    });
  }

 private:
  // As a round trip through a spreadsheet leaves one.
  static bool is_quoted_list(std::string_view text) {
    return (text.starts_with("[[") || text.starts_with("[{") || text.starts_with("[(")) &&
           text.ends_with(']') && std::ranges::any_of(text, is_digit);
  }

  static bool is_type(std::string_view key) {
    return key.size() > 1 && std::ranges::all_of(key, [](char c) { return c >= 'A' && c <= 'Z'; });
  }

  static bool has_span_tags(const nlohmann::json& list) {
    return std::ranges::any_of(list, [](const nlohmann::json& tag) {
      if (!tag.is_string()) return false;
      const std::string_view text = tag.get_ref<const std::string&>();
      return text.size() > 2 && text[1] == '-' && is_type(text.substr(2)) &&
             std::string_view("BISU").find(text[0]) != std::string_view::npos;
    });
  }

  static bool has_other_string(const nlohmann::json& object) {
    return std::ranges::any_of(object.get_ref<const nlohmann::json::object_t&>(), [](auto& item) {
      const auto& [key, value] = item;
      const auto& first = value.is_array() && !value.empty() ? value.front() : value;
      return first.is_string() && key != "text" && key != "word" && key != "id";
    });
  }

  // In a table of spans, each member is a list.
  bool is_offset(const nlohmann::json& value) const {
    const auto& first = value.is_array() && !value.empty() ? value.front() : value;
    if (first.is_string()) return is_number(first.get_ref<const std::string&>());
    return is_whole_number(&first) && first.get<double>() <= text_size_ + 1;
  }

  bool is_tuple(const nlohmann::json& list, bool has_type) const {
    constexpr std::size_t longest = 5;
    if (list.size() > longest) return false;
    const auto offsets = std::ranges::count_if(list, [&](auto& item) { return is_offset(item); });
    if (list.size() == 2) return has_type && offsets == 2;
    return offsets >= 2 && std::ranges::any_of(list, [&](const auto& item) {
             return item.is_string() && !is_offset(item);
           });
  }

  // Tools spell them as start, begin, startOffset, char_start, from, offset and length, and more.
  bool has_offsets(const nlohmann::json& object) const {
    int count = 0;
    for (const auto& [key, value] : object.get_ref<const nlohmann::json::object_t&>()) {
      if (!is_offset(value)) continue;
      const std::string name = ascii_lower(key);
      const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
      if (has("start") || has("begin") || has("end") || has("stop") || has("offset") ||
          name == "length" || name == "from" || name == "to") {
        count += value.is_array() && value.size() == 2 ? 2 : 1;
      }
    }
    return count >= 2;
  }

  double text_size_;
};

}  // namespace

const nlohmann::json* unnamed_spans(const nlohmann::json& record) {
  const nlohmann::json* empty = nullptr;
  for (const std::string_view key : {"spans", "entities", "label", "labels"}) {
    const auto* list = member(record, {key});
    if (list == nullptr || !list->is_array()) continue;
    if (list->empty()) {
      empty = list;
    } else if (list->front().is_structured()) {
      return list;
    }
  }
  return empty;
}

Names other_span_keys(const nlohmann::json& record, std::size_t text_size, const Names& read) {
  static const Names no_gold{"text",      "tokens",      "words",       "sentences",   "relations",
                             "sequences", "predictions", "input_spans", "input_tokens"};
  const SpanShapes shapes(text_size);
  const auto* unnamed = unnamed_spans(record);
  Names keys;
  for (const auto& [key, value] : record.get_ref<const nlohmann::json::object_t&>()) {
    if (&value == unnamed || value.is_number() || contains(no_gold, key)) continue;
    if (key == "spans" && value.is_object()) {
      for (const auto& [layer, list] : value.get_ref<const nlohmann::json::object_t&>()) {
        if (!contains(read, layer) && !list.empty()) keys.push_back("spans." + layer);
      }
    } else if (!contains(read, key) && shapes.are_in(value, false)) {
      keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace tagline::core

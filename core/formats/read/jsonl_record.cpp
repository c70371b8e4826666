#include "core/formats/read/jsonl_record.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using Json = nlohmann::json;
using Keys = std::initializer_list<const char*>;

const Json* member(const Json& object, Keys keys) {
  for (const char* key : keys) {
    const auto found = object.find(key);
    if (found != object.end() && !found->is_null()) return &*found;
  }
  return nullptr;
}

// Data frames write 3 as 3.0.
bool is_whole_number(const Json* value) {
  return value != nullptr && value->is_number() &&
         std::trunc(value->get<double>()) == value->get<double>();
}

std::string shown(const Json& value) { return excerpt(value.dump()); }

// The spans as annotation tools export them. A list of strings is the labels of the whole text.
const Json* unnamed_spans(const Json& record) {
  const Json* empty = nullptr;
  for (const char* key : {"spans", "entities", "label", "labels"}) {
    const Json* list = member(record, {key});
    if (list == nullptr || !list->is_array()) continue;
    if (list->empty()) {
      empty = list;
    } else if (list->front().is_structured()) {
      return list;
    }
  }
  return empty;
}

const Json* token_list(const Json& record) {
  const Json* tokens = member(record, {"tokens"});
  return tokens != nullptr && tokens->is_array() && !tokens->empty() ? tokens : nullptr;
}

std::string label_in(const Json& value) {
  if (value.is_number_integer()) return value.dump();
  if (value.is_string() && !value.get_ref<const std::string&>().empty()) return value;
  throw BadRecord(fmt::format("expected a word or a label but found {}", shown(value)));
}

class RecordReader {
 public:
  explicit RecordReader(std::string_view line)
      : members_(written_members(line)), json_(parse_object(line)), tokens_(token_list(json_)) {}

  JsonlRecord read(const Names& wanted, const Names& inputs) && {
    const Json* text = member(json_, {"text"});
    if (text != nullptr ? !text->is_string() : tokens_ == nullptr) {
      throw BadRecord(R"(expected the document as a string named "text")");
    }
    if (text != nullptr) record_.text = *text;
    if (tokens_ != nullptr) read_tokens(text != nullptr);
    record_.has_tokens = tokens_ != nullptr;
    read_columns(wanted, inputs);
    keep_fields();
    return std::move(record_);
  }

  Names column_names() const {
    Names names;
    if (tokens_ != nullptr && tokens_->front().is_object()) {
      const Names not_columns{"word", "text", "start", "end", "scores", "id"};
      for (const auto& [name, value] : tokens_->front().items()) {
        if ((value.is_string() || value.is_object()) && !contains(not_columns, name)) {
          names.push_back(name);
        }
      }
    }
    for (const auto& [name, value] : json_.items()) {
      if (is_label_list(name)) names.push_back(name);
      if (name != "spans" || !value.is_object()) continue;
      for (const auto& layer : value.items()) names.push_back(layer.key());
    }
    const Json* spans = unnamed_spans(json_);
    if (spans != nullptr && !spans->empty()) names.emplace_back("ner");
    return names;
  }

 private:
  // Offsets count code points, and ranges count bytes.
  Range bytes_between(const Json* start, const Json* end, const Json& whole) {
    if (bytes_of_points_.empty()) {
      for (std::uint32_t byte = 0; byte <= record_.text.size(); ++byte) {
        if (starts_code_point(record_.text[byte])) bytes_of_points_.push_back(byte);
      }
    }
    if (!is_whole_number(start) || !is_whole_number(end)) {
      throw BadRecord(
          fmt::format("expected a start and an end, as whole numbers, in {}", shown(whole)));
    }
    const auto first = start->get<double>();
    const auto past = end->get<double>();
    if (first < 0 || first > past || past >= static_cast<double>(bytes_of_points_.size())) {
      throw BadRecord(
          fmt::format("the offsets {} to {} are out of range in a text of {} characters", first,
                      past, bytes_of_points_.size() - 1));
    }
    return {bytes_of_points_[static_cast<std::size_t>(first)],
            bytes_of_points_[static_cast<std::size_t>(past)]};
  }

  void read_tokens(bool has_text) {
    for (const Json& token : *tokens_) {
      const Json* word = token.is_object() ? member(token, {"word", "text"}) : &token;
      const Json* start = has_text ? member(token, {"start"}) : nullptr;
      if (word == nullptr && start == nullptr) {
        throw BadRecord(fmt::format(R"(expected "word" in the token {})", shown(token)));
      }
      const Range bytes = start != nullptr ? bytes_between(start, member(token, {"end"}), token)
                                           : place_word(label_in(*word), has_text);
      if (!record_.tokens.empty() &&
          (bytes.begin < record_.tokens.back().begin || bytes.end < record_.tokens.back().end)) {
        throw BadRecord(fmt::format("the token {} is out of order", shown(token)));
      }
      record_.tokens.push_back(bytes);
      record_.words.push_back(label_in(word != nullptr ? *word : Json(slice(record_.text, bytes))));
    }
    read_sentences();
  }

  // A word without offsets is looked for in the text, or else helps to make one.
  Range place_word(const std::string& word, bool has_text) {
    const std::size_t from = record_.tokens.empty() ? 0 : record_.tokens.back().end;
    if (!has_text) record_.text.append(from == 0 ? "" : " ").append(word);
    const std::size_t at = record_.text.find(word, from);
    if (at == std::string::npos) {
      throw BadRecord(fmt::format("the token '{}' is not in the text", excerpt(word)));
    }
    return {static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + word.size())};
  }

  void read_sentences() {
    const std::size_t count = record_.tokens.size();
    const Json* given = member(json_, {"sentences"});
    std::size_t past = 0;
    for (const Json& pair : given != nullptr ? *given : Json::array({Json::array({0, count})})) {
      const bool follows = pair.is_array() && pair.size() == 2 && pair[0] == past &&
                           pair[1].is_number_integer() && pair[1] >= past && pair[1] <= count;
      past = follows ? pair[1].get<std::size_t>() : 0;
      if (!follows) break;
      record_.sentence_ends.push_back(static_cast<std::uint32_t>(past));
    }
    if (past == count) return;
    throw BadRecord(fmt::format(
        R"(expected "sentences" as pairs [first, past_last] that cover the {} tokens in order)",
        count));
  }

  // Beside tokens that are strings, a list as long as theirs, such as "ner_tags".
  bool is_label_list(const std::string& name) const {
    const Json* list = member(json_, {name.c_str()});
    return tokens_ != nullptr && tokens_->front().is_string() && name != "tokens" &&
           list != nullptr && list->is_array() && list->size() == tokens_->size() &&
           (list->front().is_string() || list->front().is_number_integer());
  }

  void read_columns(const Names& wanted, const Names& inputs) {
    const Json* named = member(json_, {"spans"});
    const Json* unnamed = unnamed_spans(json_);
    for (const std::string& name : wanted) {
      if (name == "word") continue;
      JsonlRecord::Column column{name};
      if (tokens_ != nullptr && tokens_->front().contains(name)) {
        read_token_members(column);
      } else if (is_label_list(name)) {
        for (const Json& label : json_[name]) column.labels.push_back(label_in(label));
      } else if (named != nullptr && named->contains(name)) {
        read_spans((*named)[name], column);
      } else if (unnamed != nullptr && (name == "ner" || !contains(inputs, name))) {
        read_spans(*std::exchange(unnamed, nullptr), column);
      } else {
        continue;
      }
      record_.columns.push_back(std::move(column));
    }
  }

  void read_token_members(JsonlRecord::Column& column) const {
    if (tokens_->front()[column.name].is_object()) column.kind = Kind::attributes;
    for (const Json& token : *tokens_) {
      const Json* value = member(token, {column.name.c_str()});
      if (value == nullptr) {
        throw BadRecord(fmt::format("expected '{}' in the token {}", column.name, shown(token)));
      }
      if (column.kind == Kind::labels) {
        column.labels.push_back(label_in(*value));
        continue;
      }
      auto& row = column.attributes.emplace_back();
      for (const auto& [name, number] : value->items()) {
        if (!value->is_object() || !number.is_number() || !std::isfinite(number.get<float>())) {
          throw BadRecord(fmt::format("expected names and numbers but found {}", shown(*value)));
        }
        row.emplace_back(name, number.get<float>());
      }
    }
  }

  void read_spans(const Json& list, JsonlRecord::Column& column) {
    column.kind = Kind::spans;
    for (const Json& span : list) {
      const bool is_triple = span.is_array() && span.size() >= 3;
      const auto part = [&](std::size_t place, Keys keys) {
        return is_triple ? &span[place] : member(span, keys);
      };
      const Json* type = part(2, {"label", "type", "labels"});
      if (type != nullptr && type->is_array() && type->size() == 1) type = &type->front();
      if (type == nullptr) {
        throw BadRecord(fmt::format("expected a start, an end and a label in {}", shown(span)));
      }
      const Range bytes =
          bytes_between(part(0, {"start", "start_offset"}), part(1, {"end", "end_offset"}), span);
      const std::string name = type->is_string() ? type->get<std::string>() : label_in(*type);
      column.spans.push_back({0, bytes, std::string(trimmed(name))});
    }
  }

  void keep_fields() {
    const bool has_read_spans =
        std::ranges::count(record_.columns, Kind::spans, &JsonlRecord::Column::kind) > 0;
    for (const std::string_view written : members_) {
      std::string name = name_of_member(written);
      if (name == "text") {
        record_.fields.push_back({std::move(name), {}});
      } else if (name != "tokens" && name != "sentences" && name != "spans") {
        record_.fields.push_back({std::move(name), std::string(written)});
      } else if (!(name == "spans" ? has_read_spans : record_.has_tokens) && !json_[name].empty()) {
        // The output has members of these names, so these go on under another name.
        while (json_.contains(name)) name.insert(0, "input_");
        record_.fields.push_back({name, fmt::format("\"{}\"{}", name, after_name(written))});
      }
    }
  }

  Cells members_;
  const Json json_;
  const Json* tokens_;
  JsonlRecord record_;
  std::vector<std::uint32_t> bytes_of_points_;
};

}  // namespace

JsonlRecord parse_record(std::string_view line, const Names& wanted, const Names& inputs) {
  return RecordReader(line).read(wanted, inputs);
}

Names columns_of_record(std::string_view line) {
  Names names = RecordReader(line).column_names();
  // The parser sorts members by name, but columns should keep the order they were written in.
  std::ranges::stable_sort(names, {},
                           [&](const std::string& name) { return line.find('"' + name + "\":"); });
  return names;
}

}  // namespace tagline::core

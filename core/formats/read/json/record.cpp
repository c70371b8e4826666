#include "core/formats/read/json/record.hpp"

#include <nlohmann/json.hpp>

#include "core/formats/read/json/columns.hpp"
#include "core/formats/read/json/span_lists.hpp"
#include "core/formats/read/parser.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using Json = nlohmann::json;

const Json* token_list(const Json& record) {
  const Json* tokens = member(record, {"tokens"});
  if (tokens == nullptr && member(record, {"text"}) == nullptr) tokens = member(record, {"words"});
  return tokens != nullptr && tokens->is_array() ? tokens : nullptr;
}

class RecordReader {
 public:
  RecordReader(std::string_view json, RecordContext& context)
      : context_(context),
        rewritten_(json.starts_with('[') ? object_from_pair(json) : ""),
        written_(rewritten_.empty() ? json : rewritten_),
        members_(written_members(written_)),
        json_(parse_object(written_)),
        tokens_(token_list(json_)) {
    const bool is_short = is_short_task(json_);
    if (is_short || is_full_task(json_)) task_ = read_task(json_);
    context_.seen.has_short_tasks |= is_short;
    has_token_list_ = tokens_ != nullptr;
    if (has_token_list_ && tokens_->empty()) tokens_ = nullptr;
  }

  JsonRecord read() && {
    if (context_.reads_gold()) record_.why_not_gold = why_not_gold();
    if (record_.why_not_gold != nullptr) return std::move(record_);
    const Json* text = find_text();
    has_text_ = text != nullptr;
    if (has_text_) record_.text = *text;
    if (tokens_ != nullptr) read_tokens();
    record_.has_tokens = tokens_ != nullptr;
    read_columns(parsed(), [this]() -> OffsetReader& { return offsets(); }, record_);
    keep_fields();
    return std::move(record_);
  }

  ParsedRecord parsed() const { return {context_, written_, json_, tokens_, task_, has_text_}; }

 private:
  const char* why_not_gold() {
    if (task_) return task_->why_not_gold;
    if (const Json* answer = member(json_, {"answer"})) {
      if (*answer == "reject") return "rejected";
      if (*answer == "ignore") return "ignored";
      // Prodigy's yes-or-no task shows one span, and says nothing of the rest of the text.
      const Json* view = member(json_, {"_view_id"});
      if (view != nullptr && *view == "ner") return "from Prodigy's yes-or-no tasks";
    }
    // JSON-MIN gives a task that no one has annotated as its data and its id.
    record_.may_be_bare_task = tokens_ == nullptr && unnamed_spans(json_) == nullptr &&
                               member(json_, {"id"}) != nullptr && !has_spans(parsed());
    if (!record_.may_be_bare_task) return nullptr;
    const FileHabits& habits = context_.is_array ? context_.whole_file() : context_.seen;
    return habits.has_short_tasks ? "with no annotation" : nullptr;
  }

  const Json* find_text() const {
    if (task_) return member(*task_->data, {text_key()});
    const Json* text = member(json_, {"text"});
    if (text == nullptr && has_token_list_) return nullptr;
    if (text == nullptr) text = member(json_, {"data"});  // doccano's name
    if (text == nullptr && context_.is_array)
      text = member(json_, {context_.whole_file().text_key});
    if (text != nullptr && text->is_string()) return text;
    std::string hint;
    for (const auto& [key, value] : json_.items()) {
      if (text != nullptr && text != &value) continue;
      if (!value.is_array() || value.empty() || !value.front().is_structured()) continue;
      if (&value == unnamed_spans(json_)) continue;
      hint = fmt::format("; if '{}' holds the records, save that array alone", excerpt(key));
    }
    throw BadRecord(fmt::format(R"(expected the document as a string named "text"{})", hint));
  }

  std::string text_key() const {
    const Names keys = text_keys(*task_);
    if (keys.size() == 1) {
      if (!task_->spans.empty()) context_.seen.text_key = keys.front();
      return keys.front();
    }
    if (contains(keys, context_.seen.text_key)) return context_.seen.text_key;
    if (contains(keys, context_.whole_file().text_key)) return context_.whole_file().text_key;
    if (contains(keys, "text")) return "text";
    if (keys.empty()) throw BadRecord(R"(expected the task's text as a string in its "data")");
    throw BadRecord(fmt::format(R"(the task's text may be any of {}; name the right one "text")",
                                excerpt(join(keys))));
  }

  // Only once the text is whole.
  OffsetReader& offsets() {
    if (offsets_) return *offsets_;
    return offsets_.emplace(record_.text, context_.options.offsets, context_.seen.misfits,
                            [this]() -> const Misfits& { return context_.whole_file().misfits; });
  }

  std::vector<Range> token_offsets() {
    std::vector<GivenRange> given;
    if (!has_text_) return {};
    for (const Json& token : *tokens_) {
      const Json* start = member(token, {"start"});
      if (start == nullptr) continue;
      given.push_back(
          given_range(start, member(token, {"end"}), member(token, {"word", "text"}), token));
    }
    return given.empty() ? std::vector<Range>() : offsets().place_tokens(given);
  }

  void read_tokens() {
    const std::vector<Range> placed = token_offsets();
    auto next = placed.begin();
    record_.tokens.reserve(tokens_->size());
    record_.words.reserve(tokens_->size());
    for (const Json& token : *tokens_) {
      const Json* word = token.is_object() ? member(token, {"word", "text"}) : &token;
      const bool is_placed = has_text_ && member(token, {"start"}) != nullptr;
      if (word == nullptr && !is_placed) {
        throw BadRecord(fmt::format(R"(expected "word" in the token {})", shown(token)));
      }
      record_.words.push_back(word != nullptr ? label_in(*word)
                                              : label_in(Json(slice(record_.text, *next))));
      const Range bytes = is_placed ? *next++ : place_word(record_.words.back(), has_text_);
      if (!record_.tokens.empty() &&
          (bytes.begin < record_.tokens.back().begin || bytes.end < record_.tokens.back().end)) {
        throw BadRecord(fmt::format("the token {} is out of order", shown(token)));
      }
      record_.tokens.push_back(bytes);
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
    if (given == nullptr) {
      record_.sentence_ends.push_back(static_cast<std::uint32_t>(count));
      return;
    }
    std::size_t past = 0;
    for (const Json& pair : *given) {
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

  void keep_fields() {
    const bool has_read_spans =
        std::ranges::count(record_.columns, Kind::spans, &JsonRecord::Column::kind) > 0;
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
    if (!context_.is_array) return;
    for (Field& field : record_.fields) std::erase(field.json, '\n');
  }

  RecordContext& context_;
  std::string rewritten_;
  std::string_view written_;
  Cells members_;
  const Json json_;
  const Json* tokens_;  // unless there are none
  bool has_token_list_ = false;
  bool has_text_ = false;
  std::optional<LabelStudioTask> task_;
  JsonRecord record_;
  std::optional<OffsetReader> offsets_;
};

}  // namespace

RecordContext::RecordContext(const std::string& path, ReadOptions read_options)
    : options(std::move(read_options)),
      columns(requested_columns(options)),
      gold(columns.begin() + 1, columns.end()),
      label_names(path, options) {
  std::erase_if(gold, [&](const std::string& name) { return contains(options.inputs, name); });
}

JsonRecord parse_record(std::string_view json, RecordContext& context) {
  return RecordReader(json, context).read();
}

Names columns_of_record(std::string_view json, RecordContext& context) {
  return column_names(RecordReader(json, context).parsed());
}

}  // namespace tagline::core

#include "core/formats/read/json/columns.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/formats/read/json/span_lists.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using Json = nlohmann::json;
using Keys = std::initializer_list<std::string_view>;

// What data sets call a column, as "ner_tags" for `ner`.
Names synonyms_of(const std::string& column) {
  Names keys{column + "_tags", column + "_tag", column + "_labels"};
  if (column == "pos") keys.emplace_back("upos");
  return keys;
}

const Names& generic_keys() {
  static const Names keys{"tags", "labels", "tag", "label"};
  return keys;
}

bool names_tags(const std::string& key) {
  return contains({"ner", "pos", "upos", "xpos", "chunk"}, key) ||
         std::ranges::any_of(generic_keys(), [&](auto& ending) { return key.ends_with(ending); });
}

class ColumnFinder {
 public:
  explicit ColumnFinder(const ParsedRecord& parsed)
      : context_(parsed.context),
        written_(parsed.written),
        json_(parsed.json),
        tokens_(parsed.tokens),
        task_(parsed.task) {}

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
      if (&value != tokens_ && label_list(name) != nullptr) names.push_back(name);
      if (name != "spans" || !value.is_object()) continue;
      for (const auto& layer : value.items()) names.push_back(layer.key());
    }
    // The parser sorts members by name, but columns should keep the order they were written in.
    std::ranges::stable_sort(names, {},
                             [&](const auto& name) { return written_.find('"' + name + "\":"); });
    // Spans that cannot be read count too, so that the reader will say why.
    const Names& gold = context_.options.gold;
    if (has_spans(names) || (task_ && !gold.empty())) {
      names.emplace_back(gold == Names{"label"} ? "label" : "ner");
    }
    add_synonyms(names);
    return names;
  }

  bool has_spans(const Names& read) const {
    if (task_) return !task_->spans.empty() || !task_->fault.empty();
    const Json* spans = unnamed_spans(json_);
    if (spans != nullptr && !spans->empty()) return true;
    return !has_own_layout() && !other_span_keys(json_, written_.size(), read).empty();
  }

 protected:
  bool has_own_layout() const {
    const Json* spans = member(json_, {"spans"});
    return spans != nullptr && spans->is_object() && tokens_ != nullptr;
  }

  void add_synonyms(Names& names) const {
    const auto has_any = [&](const Names& keys) {
      return std::ranges::find_first_of(names, keys) != names.end();
    };
    for (const Names& needed : {context_.options.gold, context_.options.inputs}) {
      for (const std::string& name : needed) {
        if (has_any(synonyms_of(name)) || (is_sole_gold(name) && has_any(generic_keys()))) {
          names.push_back(name);
        }
      }
    }
  }

  bool is_sole_gold(const std::string& column) const {
    const Names& gold = context_.options.gold.empty() ? context_.gold : context_.options.gold;
    return gold.size() == 1 && gold.front() == column;
  }

  const Json* list_of_labels(const std::string& key) const {
    const Json* list = member(json_, {key});
    const bool is_list = list != nullptr && list->is_array() && !list->empty();
    return is_list && (list->front().is_string() || is_whole_number(&list->front())) ? list
                                                                                     : nullptr;
  }

  // Beside tokens that are strings, a list as long as theirs, such as "ner_tags".
  const Json* label_list(const std::string& key) const {
    if (tokens_ == nullptr || tokens_->front().is_object()) return nullptr;
    const Json* list = list_of_labels(key);
    return list != nullptr && list->size() == tokens_->size() ? list : nullptr;
  }

  const Json* named_spans(const std::string& key) const {
    const Json* spans = member(json_, {"spans"});
    return spans != nullptr ? member(*spans, {key}) : nullptr;
  }

  bool has_column(const std::string& key) const {
    return (tokens_ != nullptr && tokens_->front().contains(key)) || label_list(key) != nullptr ||
           named_spans(key) != nullptr;
  }

  // The one of `keys` that the record has as a column, or "".
  std::string one_of(const Names& keys, const std::string& column) const {
    std::string found;
    for (const std::string& key : keys) {
      if (!has_column(key) || contains(context_.columns, key)) continue;
      if (found.empty()) {
        found = key;
      } else if (label_list(key) == nullptr || json_.value(found, Json()) != json_[key]) {
        throw BadRecord(fmt::format(
            "'{0}' may be '{1}' or '{2}'; rename the right one to '{0}', or name it in 'learn:'",
            column, found, key));
      }
    }
    return found;
  }

  RecordContext& context_;
  std::string_view written_;
  const Json& json_;
  const Json* tokens_;
  const std::optional<LabelStudioTask>& task_;
};

class ColumnReader : ColumnFinder {
 public:
  ColumnReader(const ParsedRecord& parsed, std::function<OffsetReader&()> offsets,
               JsonRecord& record)
      : ColumnFinder(parsed),
        has_text_(parsed.has_text),
        offsets_(std::move(offsets)),
        record_(record) {}

  void read() {
    read_columns();
    if (context_.options.columns_are_sampled) refuse_unread_spans();
  }

 private:
  void read_columns() {
    const Json* unnamed = task_ ? nullptr : unnamed_spans(json_);
    bool has_read_list = false;
    bool lacks_gold = false;
    for (const std::string& name : std::span(context_.columns).subspan(1)) {
      const bool takes_list = !has_read_list && (name == "ner" || contains(context_.gold, name));
      const bool has_list = takes_list && unnamed != nullptr;
      JsonRecord::Column column{name};
      if (!read_by_name(column, has_list && !unnamed->empty())) {
        if (has_list) {
          read_spans(*unnamed, column, false);
        } else if (!takes_list || !task_ || !read_task_spans(column)) {
          refuse_uneven_labels(name);
          lacks_gold |= contains(context_.gold, name);
          continue;
        }
        has_read_list = true;
      }
      record_.columns.push_back(std::move(column));
    }
    if (!context_.reads_gold() || is_full_task(json_) || (!has_read_list && !lacks_gold)) return;
    if (!task_) record_.other_span_keys = other_span_keys(json_, record_.text.size(), keys_read());
    if (has_read_list || record_.other_span_keys.empty()) return;
    throw BadRecord(unread_spans(record_.other_span_keys.front()));
  }

  Names keys_read() const {
    Names keys = synonyms_read_;
    for (const JsonRecord::Column& column : record_.columns) keys.push_back(column.name);
    return keys;
  }

  bool read_by_name(JsonRecord::Column& column, bool has_unnamed_spans) {
    std::string key = column.name;
    if (!has_column(key)) {
      if (has_unnamed_spans) return false;
      const Json* list = task_ ? nullptr : member(json_, {key});
      if (list != nullptr && list->is_array() && (list->empty() || list->front().is_structured())) {
        read_spans(*list, column, false);
        return true;
      }
      key = one_of(synonyms_of(column.name), column.name);
      if (key.empty() && is_sole_gold(column.name)) key = one_of(generic_keys(), column.name);
      if (key.empty()) return false;
      synonyms_read_.push_back(key);
    }
    if (tokens_ != nullptr && tokens_->front().contains(key)) {
      read_token_members(column, key);
    } else if (const Json* list = label_list(key)) {
      column.labels.reserve(list->size());
      for (const Json& label : *list) column.labels.push_back(tag_in(label, column.name, key));
    } else {
      read_spans(*named_spans(key), column, true);
    }
    return true;
  }

  void refuse_uneven_labels(const std::string& column) const {
    Names keys = synonyms_of(column);
    // Beside a text, or spans, these are the labels of the whole text.
    if (!contains(generic_keys(), column)) keys.push_back(column);
    if (!has_text_ && is_sole_gold(column) && member(json_, {"spans", "entities"}) == nullptr) {
      keys.insert(keys.end(), generic_keys().begin(), generic_keys().end());
    }
    for (const std::string& key : keys) {
      const Json* list = list_of_labels(key);
      if (list == nullptr || (contains(context_.columns, key) && key != column)) continue;
      const bool has_strings = tokens_ != nullptr && !tokens_->front().is_object();
      throw BadRecord(fmt::format(R"('{}' has {} labels, but "tokens" has {} strings)", key,
                                  list->size(), has_strings ? tokens_->size() : 0));
    }
  }

  // A number does not say which label is O, or which two begin and go on with one type.
  std::string tag_in(const Json& value, const std::string& column, const std::string& key) const {
    const bool is_digits = value.is_string() && is_number(value.get_ref<const std::string&>());
    if (!is_digits && !is_whole_number(&value)) return label_in(value);
    std::string number = is_digits ? label_in(value) : fmt::format("{}", value.get<double>());
    const Names& names = context_.label_names.of(column, key);
    const double place = std::strtod(number.c_str(), nullptr);
    if (place >= 0 && place < static_cast<double>(names.size())) {
      return names[static_cast<std::size_t>(place)];
    }
    if (contains(context_.options.relabelled, number)) return number;
    if (!names.empty()) {
      throw BadRecord(fmt::format("'{}' has the label {}, but only 0 to {} have names", key, number,
                                  names.size() - 1));
    }
    const bool is_learnt = contains(context_.options.gold, column) || names_tags(key);
    const bool is_name = is_digits && (number == "0" || !column.starts_with("ner"));
    if (!context_.reads_gold() || !contains(context_.gold, column) || !is_learnt || is_name)
      return number;
    throw UnnamedLabels(fmt::format(
        "'{}' has numbers for labels, such as {}; give their names in order in the data entry, as "
        "in 'label_names: {{{}: [O, B-PER, I-PER]}}', or put the data set's dataset_info.json "
        "beside the file",
        key, number, column));
  }

  void read_token_members(JsonRecord::Column& column, const std::string& key) const {
    if (tokens_->front()[key].is_object()) column.kind = Kind::attributes;
    for (const Json& token : *tokens_) {
      const Json* value = member(token, {key});
      if (value == nullptr) {
        throw BadRecord(fmt::format("expected '{}' in the token {}", key, shown(token)));
      }
      if (column.kind == Kind::labels) {
        column.labels.push_back(tag_in(*value, column.name, key));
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

  bool read_task_spans(JsonRecord::Column& column) {
    if (!task_->fault.empty()) throw BadRecord(task_->fault);
    if (const Json* id = member(json_, {"id"}); id != nullptr && task_->data == &json_) {
      record_.task_id = id->dump();
      record_.task_spans = spans_as_text(task_->spans);
    }
    if (task_->data == &json_ && task_->spans.empty() && context_.reads_gold()) {
      const Names keys = other_span_keys(json_, record_.text.size(), {});
      if (!keys.empty()) throw BadRecord(unread_spans(keys.front()));
    }
    read_spans(task_->spans, column, false);
    return !task_->has_other_results_only;
  }

  void read_spans(const Json& list, JsonRecord::Column& column, bool is_native) {
    std::vector<const Json*> spans;
    spans.reserve(list.size());
    for (const Json& span : list) {
      const Json* answer = member(span, {"answer"});
      if (answer == nullptr || (*answer != "reject" && *answer != "ignore")) spans.push_back(&span);
    }
    read_spans(spans, column, is_native);
  }

  void read_spans(const std::vector<const Json*>& spans, JsonRecord::Column& column,
                  bool is_native) {
    column.kind = Kind::spans;
    if (spans.empty()) return;
    std::vector<GivenRange> given;
    given.reserve(spans.size());
    column.spans.reserve(spans.size());
    for (const Json* span : spans) {
      const bool is_triple = span->is_array() && span->size() >= 3;
      const auto part = [&](std::size_t place, Keys keys) {
        return is_triple ? &(*span)[place] : member(*span, keys);
      };
      const Json* type = part(2, {"label", "type", "labels"});
      if (type != nullptr && type->is_array() && type->size() == 1) type = &type->front();
      if (type == nullptr) {
        throw BadRecord(fmt::format("expected a start, an end and a label in {}", shown(*span)));
      }
      given.push_back(given_range(part(0, {"start", "start_offset"}),
                                  part(1, {"end", "end_offset"}), member(*span, {"text"}), *span));
      const std::string name = type->is_string() ? type->get<std::string>() : label_in(*type);
      OffsetSpan& read = column.spans.emplace_back(OffsetSpan{.type = std::string(trimmed(name))});
      const Json* fragments = is_native ? member(*span, {"fragments"}) : nullptr;
      if (fragments == nullptr) continue;
      for (const Json& pair : *fragments) {
        const bool is_pair = pair.is_array() && pair.size() == 2;
        given.push_back(given_range(is_pair ? &pair[0] : nullptr, is_pair ? &pair[1] : nullptr,
                                    nullptr, *span));
        read.fragments.emplace_back();
      }
    }
    const std::vector<Range> placed = offsets_().place_spans(given, is_native);
    auto next = placed.begin();
    for (OffsetSpan& span : column.spans) {
      span.bytes = *next++;
      for (Range& fragment : span.fragments) fragment = *next++;
    }
    if (!has_text_) refuse_token_numbers(given, placed);
  }

  // With no text, offsets are into the tokens joined by spaces, unless they number the tokens.
  void refuse_token_numbers(std::span<const GivenRange> given,
                            std::span<const Range> placed) const {
    const auto is_whole = [&](Range bytes) {
      return std::ranges::binary_search(record_.tokens, bytes.begin, {}, &Range::begin) &&
             std::ranges::binary_search(record_.tokens, bytes.end, {}, &Range::end);
    };
    const double last = std::ranges::max(given, {}, &GivenRange::end).end;
    if (last > static_cast<double>(record_.tokens.size())) return;
    if (std::ranges::all_of(placed, is_whole)) return;
    throw BadRecord(R"(the spans seem to count tokens; give offsets into a "text", or a list of )"
                    R"(tags beside "tokens")");
  }

  // The columns were taken from the first records, which had no spans.
  void refuse_unread_spans() const {
    if (contains(context_.columns, "ner") || !has_spans(context_.columns)) return;
    throw BadRecord(
        "the record has spans, but the file's first records have none; ask for them "
        "with --columns ner");
  }

  bool has_text_;
  std::function<OffsetReader&()> offsets_;
  JsonRecord& record_;
  Names synonyms_read_;
};

}  // namespace

void read_columns(const ParsedRecord& parsed, std::function<OffsetReader&()> offsets,
                  JsonRecord& record) {
  ColumnReader(parsed, std::move(offsets), record).read();
}

Names column_names(const ParsedRecord& parsed) { return ColumnFinder(parsed).column_names(); }

bool has_spans(const ParsedRecord& parsed) { return ColumnFinder(parsed).has_spans({}); }

std::string unread_spans(const std::string& key) {
  return fmt::format(
      R"('{}' seems to hold spans, which would be lost; give them as "spans": [{{"start": 0, )"
      R"("end": 4, "label": "PER"}}], or remove it)",
      excerpt(key));
}

}  // namespace tagline::core

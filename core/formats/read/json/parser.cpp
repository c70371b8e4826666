// The formats json and jsonl, which differ only in how their records are set out.
#include "core/formats/read/parser.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "core/formats/offset_spans.hpp"
#include "core/formats/read/json/record.hpp"
#include "core/formats/read/json/splitter.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// How many records may pass before a column must have shown itself.
constexpr std::size_t records_sampled = 1000;

// Visits a file's first records apart from the parser, which will tell of the bad ones.
void look_ahead(const std::string& path, RecordContext& context, std::uint64_t count,
                const std::function<void(std::string_view)>& visit) {
  if (std::error_code error; path == "-" || std::filesystem::is_other(path, error)) return;
  std::uint64_t seen = 0;
  RecordSplitter splitter(path, [&](const WrittenRecord& record) {
    context.is_array = record.number > 0;
    try {
      if (++seen <= count) visit(record.json);
    } catch (const BadRecord&) {
      return;
    }
  });
  LineSource source(path, line_options(context.options));
  for (Line line; source.next(line);) {
    if (!context.options.has_header || line.number > 1) splitter.take(line);
    if (seen >= count) return;
  }
  splitter.finish();
}

class JsonParser final : public Parser {
 public:
  explicit JsonParser(const ParserSetup& setup)
      : Parser(setup, requested_columns(setup.options)),
        context_(setup.path, setup.options),
        splitter_(setup.source, [this](const WrittenRecord& record) { take_record(record); }),
        kinds_(names_.size()) {
    if (std::error_code error;
        setup.path == "-" || !std::filesystem::is_regular_file(setup.path, error)) {
      return;
    }
    context_.whole_file = [this, path = setup.path]() -> const FileHabits& {
      if (habits_) return *habits_;
      RecordContext ahead(path, context_.options);
      look_ahead(path, ahead, UINT64_MAX, [&](auto json) { parse_record(json, ahead); });
      return habits_.emplace(ahead.seen);
    };
  }

  void take(const Line& line) override { splitter_.take(line); }
  // Bad bytes spoil their record, which may be more or less than a line.
  void take_damaged(const Line& line) override { splitter_.take(line); }

 private:
  static std::string numbered(const WrittenRecord& record, std::string_view fault) {
    return record.number > 0 ? fmt::format("record {}: {}", record.number, fault)
                             : std::string(fault);
  }
  std::string placed(const WrittenRecord& record, std::string_view fault) {
    return fmt::format("{}:{}: {}", out().source(), record.line, numbered(record, fault));
  }

  void take_record(const WrittenRecord& written) {
    context_.is_array = written.number > 0;
    if (context_.options.skip_malformed && written.json.find('\0') != std::string_view::npos) {
      Parser::take_damaged({.number = written.line});
      return;
    }
    JsonRecord record;
    try {
      record = parse_record(written.json, context_);
      if (repeats_last_task(record)) record.why_not_gold = "repeated";
      if (record.why_not_gold == nullptr) check_kinds(record);
    } catch (const UnnamedLabels& fault) {
      throw Failure(placed(written, fault.what()));
    } catch (const BadRecord& fault) {
      malformed(written.line + fault.lines_down, numbered(written, fault.what()));
      return;
    }
    if (record.why_not_gold != nullptr) {
      if (not_gold_.empty()) first_not_gold_ = placed(written, "");
      ++not_gold_[record.why_not_gold];
      return;
    }
    note_other_spans(record, written);
    note_bare_task(record, written);
    if (++records_ == records_sampled) require_every_column();
    // An empty text needs no tokenizer, so it joins whichever kind of batch is in hand.
    if (record.has_tokens || !is_empty_text(record)) out().set_raw(!record.has_tokens);
    out().add_text(record.text);
    out().add_fields(std::move(record.fields));
    if (written.number > 0) out().batch().record_numbers.push_back(written.number);
    if (out().batch().is_raw) {
      add_raw(record, written.line);
    } else {
      add_tokenized(record, written.line);
    }
  }

  // JSON-MIN has a row for each annotation, and those of one task are together.
  bool repeats_last_task(const JsonRecord& record) {
    if (record.task_id.empty() || context_.options.keeps_every_record) return false;
    if (record.task_id != last_task_.task_id || record.text != last_task_.text) {
      last_task_ = {
          .text = record.text, .task_id = record.task_id, .task_spans = record.task_spans};
      return false;
    }
    if (record.task_spans == last_task_.task_spans) return true;
    throw BadRecord(fmt::format(
        "task {} has several annotations, whose spans differ; delete all but one, or mark one as "
        "the ground truth and export as JSON",
        excerpt(record.task_id)));
  }

  // For input in which the parser has not looked ahead.
  void note_bare_task(const JsonRecord& record, const WrittenRecord& written) {
    if (record.may_be_bare_task && first_bare_task_.empty()) {
      first_bare_task_ = placed(written, "the task has no annotation, so it is not gold");
    }
    if (first_bare_task_.empty() || !context_.seen.has_short_tasks) return;
    throw Failure("{}; remove such tasks, or give Label Studio's export as it is, in a file",
                  first_bare_task_);
  }

  // A member that is ever beside the record's own spans is something else, such as a model's guess.
  // One that is only beside an empty list may be the gold.
  void note_other_spans(const JsonRecord& record, const WrittenRecord& written) {
    const bool has_own = std::ranges::any_of(
        record.columns, [](const JsonRecord::Column& column) { return !column.spans.empty(); });
    for (const std::string& key : record.other_span_keys) {
      const auto [entry, is_new] = doubts_.try_emplace(key);
      if (has_own) {
        entry->second.clear();
      } else if (is_new) {
        entry->second = placed(written, unread_spans(key));
      }
    }
  }

  static bool is_empty_text(const JsonRecord& record) { return trimmed(record.text).empty(); }

  static JsonRecord::Column* find(JsonRecord& record, const std::string& name) {
    const auto found = std::ranges::find(record.columns, name, &JsonRecord::Column::name);
    return found == record.columns.end() ? nullptr : &*found;
  }

  // A record without spans may leave its list out. Nothing else may come and go.
  void check_kinds(JsonRecord& record) {
    if (!record.has_tokens && is_empty_text(record)) return;
    for (std::size_t column = 1; column < names_.size(); ++column) {
      const auto* given = find(record, names_[column]);
      const Kind kind = given != nullptr ? given->kind : Kind::spans;
      if (kinds_[column].expected.value_or(kind) != kind) {
        throw BadRecord(
            fmt::format("the record does not give '{}' as those above it do", names_[column]));
      }
      kinds_[column].expected = kind;
      kinds_[column].is_seen |= given != nullptr;
    }
  }

  void require_every_column() {
    for (std::size_t column = 1; column < names_.size(); ++column) {
      if (kinds_[column].is_seen || !kinds_[column].expected) continue;
      throw Failure(
          R"({0}: none of the first {1} records has '{2}'; give it in each token, or as "spans": )"
          R"([{{"start": 0, "end": 4, "label": "PER"}}])",
          out().source(), records_, names_[column]);
    }
  }

  void end_input() override {
    splitter_.finish();
    for (const auto& [key, message] : doubts_) {
      if (!message.empty()) throw Failure(message);
    }
    require_every_column();
    if (not_gold_.empty()) return;
    Names reasons;
    std::uint64_t total = 0;
    for (const auto& [reason, count] : not_gold_) {
      reasons.push_back(fmt::format("{} {}", count, reason));
      total += count;
    }
    if (records_ == 0) {
      throw Failure("{}: no record is gold ({}); predictions are not, until someone accepts them",
                    out().source(), join(reasons));
    }
    warn()(
        fmt::format("{}{} left out as not gold ({})", first_not_gold_,
                    total == 1 ? "1 record is" : fmt::format("from here on, {} records are", total),
                    join(reasons)));
  }

  void add_raw(JsonRecord& record, std::uint64_t line) {
    Documents& batch = out().batch();
    for (OffsetColumn& column : batch.offset_columns) {
      auto* given = find(record, column.name);
      if (given == nullptr) continue;
      for (OffsetSpan& span : given->spans) {
        span.document = batch.document_count();
        column.spans.push_back(std::move(span));
      }
    }
    out().end_document(line);
  }

  void add_tokenized(JsonRecord& record, std::uint64_t line) {
    Documents& batch = out().batch();
    const std::uint32_t document = batch.document_count();
    std::uint32_t token = 0;
    for (const std::uint32_t end : record.sentence_ends) {
      for (; token < end; ++token) {
        const std::string& word = record.words[token];
        if (word != slice(record.text, record.tokens[token])) {
          batch.respelt_words.emplace(batch.tokens.size(), word);
        }
        out().add_token(record.tokens[token], line);
        out().add_label(0, word);
      }
      if (out().has_open_sentence()) out().end_sentence();
    }
    out().end_document(line);
    for (std::size_t column = 1; column < names_.size(); ++column) {
      JsonRecord::Column absent{.kind = Kind::spans};
      auto* given = find(record, names_[column]);
      add_column(column, given != nullptr ? *given : absent, document);
    }
  }

  void add_column(std::size_t column, JsonRecord::Column& given, std::uint32_t document) {
    for (const std::string& label : given.labels) out().add_label(column, label);
    for (const auto& row : given.attributes) {
      for (const auto& [name, value] : row) out().add_attribute(column, name, value);
      out().end_attributes(column);
    }
    if (given.kind != Kind::spans) return;
    for (OffsetSpan& span : given.spans) span.document = document;
    Documents& batch = out().batch();
    add_span_tags(batch, given.spans, batch.columns[column].data);
    auto& kept = batch.offset_columns;
    auto own = std::ranges::find(kept, names_[column], &OffsetColumn::name);
    if (own == kept.end()) own = kept.emplace(own, names_[column]);
    std::ranges::move(given.spans, std::back_inserter(own->spans));
  }

  struct ColumnKind {
    std::optional<Kind> expected;
    bool is_seen = false;
  };

  RecordContext context_;
  const Names& names_ = context_.columns;
  RecordSplitter splitter_;
  std::optional<FileHabits> habits_;
  std::vector<ColumnKind> kinds_;
  std::size_t records_ = 0;
  std::map<std::string_view, std::uint64_t> not_gold_;  // by reason
  std::string first_not_gold_;
  std::string first_bare_task_;
  JsonRecord last_task_;
  std::map<std::string, std::string> doubts_;  // by key; empty once it is cleared
};

}  // namespace

std::unique_ptr<Parser> make_json_parser(const ParserSetup& setup) {
  return std::make_unique<JsonParser>(setup);
}

Names json_columns(const std::string& path, const ReadOptions& options) {
  Names names{"word"};
  RecordContext context(path, options);
  std::size_t unread = 0;
  look_ahead(path, context, records_sampled, [&](std::string_view json) {
    ++unread;
    for (const std::string& name : columns_of_record(json, context)) add_once(names, name);
    --unread;
  });
  // The parser's message about a bad record says more than that a column is missing.
  if (unread > 0 && names.size() == 1) {
    for (const std::string& name : options.gold) add_once(names, name);
  }
  return names;
}

}  // namespace tagline::core

#include <utility>

#include "core/formats/offset_spans.hpp"
#include "core/formats/read/jsonl_record.hpp"
#include "core/formats/read/parser.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

// How many records may pass before a column must have shown itself.
constexpr std::size_t records_sampled = 1000;

class JsonlParser final : public Parser {
 public:
  JsonlParser(const ParserSetup& setup, const Names& names)
      : Parser(setup, names), names_(names), inputs_(setup.options.inputs), kinds_(names.size()) {}

  void take(const Line& line) override {
    if (trimmed(line.text).empty()) return;
    JsonlRecord record;
    try {
      record = parse_record(line.text, names_, inputs_);
      check_kinds(record);
    } catch (const BadRecord& fault) {
      malformed(line.number, fault.what());
      return;
    }
    if (++records_ == records_sampled) require_every_column();
    // An empty text needs no tokenizer, so it joins whichever kind of batch is in hand.
    if (record.has_tokens || !is_empty_text(record)) out().set_raw(!record.has_tokens);
    out().add_text(record.text);
    out().add_fields(std::move(record.fields));
    if (out().batch().is_raw) {
      add_raw(record, line.number);
    } else {
      add_tokenized(record, line.number);
    }
  }

 private:
  static bool is_empty_text(const JsonlRecord& record) { return trimmed(record.text).empty(); }

  static JsonlRecord::Column* find(JsonlRecord& record, const std::string& name) {
    const auto found = std::ranges::find(record.columns, name, &JsonlRecord::Column::name);
    return found == record.columns.end() ? nullptr : &*found;
  }

  // A record without spans may leave its list out. Nothing else may come and go.
  void check_kinds(JsonlRecord& record) {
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

  void end_input() override { require_every_column(); }

  void add_raw(JsonlRecord& record, std::uint64_t line) {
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

  void add_tokenized(JsonlRecord& record, std::uint64_t line) {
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
      JsonlRecord::Column absent{.kind = Kind::spans};
      auto* given = find(record, names_[column]);
      add_column(column, given != nullptr ? *given : absent, document);
    }
  }

  void add_column(std::size_t column, JsonlRecord::Column& given, std::uint32_t document) {
    for (const std::string& label : given.labels) out().add_label(column, label);
    for (const auto& row : given.attributes) {
      for (const auto& [name, value] : row) out().add_attribute(column, name, value);
      out().end_attributes(column);
    }
    if (given.kind != Kind::spans) return;
    for (OffsetSpan& span : given.spans) span.document = document;
    Documents& batch = out().batch();
    add_span_tags(batch, given.spans, batch.columns[column].data, warn());
  }

  struct ColumnKind {
    std::optional<Kind> expected;
    bool is_seen = false;
  };

  Names names_;
  Names inputs_;
  std::vector<ColumnKind> kinds_;
  std::size_t records_ = 0;
};

}  // namespace

std::unique_ptr<Parser> make_jsonl_parser(const ParserSetup& setup) {
  return std::make_unique<JsonlParser>(setup, requested_columns(setup.options));
}

Names jsonl_columns(const std::string& path, const ReadOptions& options) {
  Names names{"word"};
  sample_lines(path, options, records_sampled, [&](std::string_view line) {
    try {
      for (const std::string& name : columns_of_record(line)) add_once(names, name);
    } catch (const BadRecord&) {
      return;  // the reader will tell of it
    }
  });
  return names;
}

}  // namespace tagline::core

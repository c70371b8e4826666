// CSV with a token a row. Each record is handed on as a line of its loaded cells, each ended by a
// NUL, which no text holds; so documents and limits are as in the other formats of columns.
#include "core/formats/read/parser.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/formats/csv.hpp"
#include "core/formats/read/csv/layout.hpp"
#include "core/io/limits.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

using csv::Record;

// A file with so many rows and no end of a sentence has lost them.
constexpr std::size_t max_rows_of_a_lone_sentence = 2000;

class CsvParser final : public SentenceParser {
 public:
  CsvParser(const ParserSetup& setup, Names columns)
      : SentenceParser(setup, columns), options_(setup.options), columns_(std::move(columns)) {}

  void take(const Line& line) override {
    if (!layout_) {
      sample_.add(line.text, line.number);
      if (sample_.is_full()) begin();
    } else if (splitter_.add(line.text, line.number)) {
      take_record(splitter_.record());
    } else if (splitter_.record().cells.back().size() > limits::line_bytes) {
      throw unclosed_quote(splitter_.record());
    }
  }

  // Its quotes and its sentence's number still count.
  void take_damaged(const Line& line) override { take(line); }

 private:
  static constexpr std::string_view unseen_mark = "\n\x01";

  void begin() {
    splitter_ = csv::RecordSplitter(sample_.separator());
    std::vector<Record> records = sample_.records(splitter_);
    if (records.empty() && splitter_.is_in_quotes()) throw unclosed_quote(splitter_.record());
    layout_ = csv::find_layout(records, out().source(), options_);
    for (const std::string& name : columns_) {
      const auto found = std::ranges::find(layout_->names, name);
      if (found == layout_->names.end()) {
        Names known = layout_->names;
        std::erase(known, "_");
        throw Failure("{}: has no column '{}', only {}; name them in order with --columns",
                      out().source(), name, join(known));
      }
      places_.push_back(found - layout_->names.begin());
    }
    add_further_levels();
    counts_.resize(layout_->counters.size());
    for (Record& record : std::span(records).subspan(layout_->first_record)) take_record(record);
  }

  // Columns of one name are levels of one layer of spans.
  void add_further_levels() {
    const Names& names = options_.layout.size() == layout_->names.size() || layout_->header.empty()
                             ? layout_->names
                             : layout_->header;
    for (std::size_t column = 1, count = columns_.size(); column < count; ++column) {
      for (std::size_t place = places_[column] + 1; place < names.size(); ++place) {
        if (names[place] != names[places_[column]] || names[place].empty()) continue;
        columns_.push_back(std::string(columns_[column]));
        out().add_column(columns_.back());
        places_.push_back(place);
      }
    }
  }

  void end_input() override {
    if (!layout_) begin();
    if (splitter_.is_in_quotes()) throw unclosed_quote(splitter_.record());
    SentenceParser::end_input();
  }

  Failure unclosed_quote(const Record& record) {
    return {
        "{}:{}: a quote opens a cell here and takes in the rows below; write a token that is a "
        "quote as \"\"\"\", or read a file that has no quoting with --from conll",
        out().source(), record.line};
  }

  void take_record(Record& record) {
    if (record.line_count > 1 && swallows_rows(record)) throw unclosed_quote(record);
    if (record.cells == layout_->header) {  // where files were joined
      sentence_.clear();
      return end_sentence();
    }
    follow_numbering(record);
    if (is_empty(record)) {
      if (!layout_->is_sentence_named) end_sentence();
    } else if (record[layout_->word] == docstart && !layout_->is_guarded) {
      SentenceParser::take({docstart, record.line});
    } else if (std::ranges::any_of(record.cells, [](const auto& cell) {
                 return cell.find('\0') != std::string::npos;
               })) {
      SentenceParser::take_damaged({.number = record.line});
    } else if (const std::string fault = find_fault(record); !fault.empty()) {
      malformed(record.line, fault);
    } else {
      hand_on(record);
    }
  }

  // Two tokens that are bare quotes make one valid cell of all the rows between.
  bool swallows_rows(const Record& record) const {
    if (record.has_stray_quote) return true;
    const std::string_view word = record[layout_->word];
    const auto line_ends = std::ranges::count(word, '\n');
    if (layout_->is_guarded || line_ends == 0 ||
        word.find(splitter_.separator()) == std::string_view::npos)
      return false;
    return line_ends > 1 || word.front() == splitter_.separator() || word.front() == '\n';
  }

  bool is_empty(const Record& record) const {
    for (std::size_t place = 0; place < record.cells.size(); ++place) {
      if (!trimmed(record[place]).empty() && !layout_->is_numbering(place)) return false;
    }
    const std::string_view word = record[layout_->word];
    return word.empty() || !layout_->sentence || record[*layout_->sentence].empty();
  }

  // An empty cell goes on with the sentence or document above.
  static bool changes(std::string& current, std::string_view cell) {
    if (trimmed(cell).empty() || cell == current) return false;
    current = cell;
    return true;
  }

  void follow_numbering(const Record& record) {
    std::string_view document = layout_->document ? record[*layout_->document] : "";
    if (layout_->is_guarded) {
      const std::string_view key = record[*layout_->sentence];
      document = key.substr(0, key.find('s'));
    }
    if (changes(document_, document)) {
      SentenceParser::take({unseen_mark, record.line});
      has_boundary_ = true;
    }
    if (layout_->sentence && changes(sentence_, record[*layout_->sentence])) end_sentence();
    if (layout_->is_sentence_named && !layout_->is_guarded) return;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const std::string_view cell = record[layout_->counters[i]];
      std::uint64_t count = 0;
      if (std::from_chars(cell.begin(), cell.end(), count).ec != std::errc()) continue;
      if (std::exchange(counts_[i], count) >= count && count <= 1) end_sentence();
    }
  }

  void end_sentence() {
    has_boundary_ = has_boundary_ || rows_ > 0;
    if (std::exchange(has_open_rows_, false)) SentenceParser::take({});
  }

  std::string find_fault(const Record& record) const {
    if (record.has_stray_quote)
      return "text follows a closing quote (inside quotes, write a quote twice)";
    const std::size_t width = layout_->names.size();
    for (std::size_t place = width; place < record.cells.size(); ++place) {
      if (trimmed(record[place]).empty()) continue;
      return fmt::format("expected {} cells but found {} (a cell that holds '{}' needs quotes)",
                         width, record.cells.size(), splitter_.separator());
    }
    for (const std::size_t place : places_) {
      const bool may_be_space = place == layout_->word || layout_->is_guarded;
      if (!(may_be_space ? record[place] : trimmed(record[place])).empty()) continue;
      return fmt::format("the column '{}' is empty", layout_->names[place]);
    }
    return {};
  }

  void hand_on(Record& record) {
    if (++rows_ > max_rows_of_a_lone_sentence && !has_boundary_ && !layout_->is_sentence_named) {
      throw Failure(
          "{}:{}: no sentence has ended in {} rows; add a column 'sentence' that numbers them, or "
          "an empty row after each",
          out().source(), record.line, max_rows_of_a_lone_sentence);
    }
    row_.clear();
    for (const std::size_t place : places_) {
      if (layout_->is_guarded) csv::unguard(record.cells[place]);
      row_.append(record.cells[place]) += '\0';
    }
    has_open_rows_ = true;
    SentenceParser::take({row_, record.line});
  }

  Role role_of(std::string_view line) const override {
    return line.back() == '\0' ? Role::token : Role::document_mark;
  }

  void parse(std::span<const Line> block) override {
    for (const Line& line : block) {
      if (line.text == docstart) out().add_comment(docstart);
      if (role_of(line.text) != Role::token) continue;
      std::string_view cells = line.text;
      out().add_word(cells.substr(0, cells.find('\0')), line.number);
      for (std::size_t column = 0; !cells.empty(); ++column) {
        out().add_label(column, take_until(cells, '\0'));
      }
    }
  }

  ReadOptions options_;
  Names columns_;
  csv::Sample sample_;
  csv::RecordSplitter splitter_;
  std::optional<csv::Layout> layout_;  // once the sample is full
  std::vector<std::size_t> places_;    // of each of columns_

  std::string document_;
  std::string sentence_;
  std::vector<std::uint64_t> counts_;  // the last of each counter
  std::size_t rows_ = 0;
  bool has_open_rows_ = false;
  bool has_boundary_ = false;
  std::string row_;
};

}  // namespace

std::unique_ptr<Parser> make_csv_parser(const ParserSetup& setup) {
  return std::make_unique<CsvParser>(setup, requested_columns(setup.options));
}

Names csv_columns(const std::string& path, const ReadOptions& options) {
  csv::Sample sample;
  std::uint64_t number = 0;
  sample_lines(path, options, csv::Sample::max_lines,
               [&](std::string_view line) { sample.add(line, ++number); });
  csv::RecordSplitter splitter(sample.separator());
  Names names = csv::find_layout(sample.records(splitter), path, options).names;
  std::erase(names, "_");
  return names;
}

}  // namespace tagline::core

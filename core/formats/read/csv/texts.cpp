// A table with a header, and in each row a text to label. Its other cells become fields.
#include <set>

#include "core/formats/read/csv/records.hpp"
#include "core/formats/read/parser.hpp"
#include "core/formats/write/json_text.hpp"
#include "core/io/limits.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

class CsvTextsParser final : public Parser {
 public:
  explicit CsvTextsParser(const ParserSetup& setup)
      : Parser(setup, {}), name_(setup.options.text_column) {}

  void take(const Line& line) override {
    if (!splitter_ || !splitter_->is_in_quotes()) {
      if (is_between_rows(line)) return out().add_verbatim(line.verbatim);
      if (!splitter_) splitter_.emplace(separator_of(line.text));
      row_.clear();
      verbatim_.clear();
    } else {
      refuse_if_a_row(line);
      row_ += '\n';
    }
    row_.append(line.text);
    verbatim_.append(line.verbatim);
    bool is_whole = splitter_->add(line.text, line.number);
    const csv::Record& record = splitter_->record();
    if (record.has_stray_quote && record.line_count == 1 && is_row_of_tabs(line.text)) {
      splitter_->add_literally(line.text, line.number);
      is_whole = true;
    }
    if (is_whole && header_.empty()) {
      // Its first line may have shown no separator.
      if (splitter_->separator() == '\0') {
        const std::uint64_t first_line = record.line;
        splitter_.emplace(separator_of(row_)).add(row_, first_line);
      }
      take_header(splitter_->record());
    } else if (is_whole) {
      take_row(record);
    } else if (row_.size() > limits::line_bytes) {
      end_input();
    }
  }
  // Its quotes still count.
  void take_damaged(const Line& line) override { take(line); }

 private:
  bool is_between_rows(const Line& line) {
    const auto declared = line.number == 1 ? csv::declared_separator(line.text) : std::nullopt;
    if (declared) splitter_.emplace(*declared);
    return declared || line.text.empty();
  }

  // Many programs write tabs between cells and quote nothing.
  bool is_row_of_tabs(std::string_view line) const {
    return splitter_->separator() == '\t' &&
           std::ranges::count(line, '\t') + 1 == std::ssize(header_);
  }

  void refuse_if_a_row(const Line& line) {
    if (!is_row_of_tabs(line.text) || !is_row_of_tabs(row_)) return;
    throw Failure(
        "{}:{}: a quote opens a cell here, yet the next line looks like a row; if the quote is a "
        "part of the text, put the cell in quotes and write that one twice",
        out().source(), splitter_->record().line);
  }

  // That which splits the header most. Under a header of one cell, a comma is a part of the text.
  static char separator_of(std::string_view header) {
    std::pair<std::size_t, char> best{1, '\0'};
    for (const char separator : {'\t', ';', ','}) {
      csv::RecordSplitter splitter(separator);
      splitter.add(header, 1);
      const csv::Record& record = splitter.record();
      if (!record.has_stray_quote && record.cells.size() > best.first)
        best = {record.cells.size(), separator};
    }
    return best.second;
  }

  void take_header(const csv::Record& record) {
    header_ = record.cells;
    const bool is_exact = contains(header_, name_);
    const auto is_named = [&](const std::string& cell) {
      return is_exact ? cell == name_ : ascii_lower(cell) == ascii_lower(name_);
    };
    const auto count = std::ranges::count_if(header_, is_named);
    if (count != 1) {
      throw Failure(
          "{}:{}: the header has {} '{}'{}", out().source(), record.line,
          count == 0 ? "no column" : "several columns", name_,
          count == 0 ? suggest(name_, transformed(header_, excerpt)) : "; rename the others");
    }
    column_ = std::ranges::find_if(header_, is_named) - header_.begin();

    // A record of JSON has members of these names.
    std::set<std::string> taken{"text",  "tokens", "sentences", "sentence_scores",
                                "spans", "values", "sequences"};
    for (std::string name : header_) {
      for (std::size_t place = keys_.size() + 1; !taken.insert(name).second;)
        name = fmt::format("input_{}_{}", name, place);
      keys_.push_back(std::move(name));
    }
    if (verbatim_.empty()) return;
    const std::size_t end = place_of(row_.size());
    keep_verbatim();
    out().batch().verbatim.header_end = end;
  }

  void take_row(const csv::Record& record) {
    if (row_.find('\0') != std::string::npos) return Parser::take_damaged({.number = record.line});
    if (record.has_stray_quote)
      return malformed(record.line,
                       "text follows a closing quote (inside quotes, write a quote twice)");
    for (std::size_t place = header_.size(); place < record.cells.size(); ++place) {
      if (trimmed(record[place]).empty()) continue;
      return malformed(
          record.line,
          fmt::format("expected {} cells but found {} (a cell that holds '{}' needs quotes)",
                      header_.size(), record.cells.size(), splitter_->separator()));
    }

    out().set_raw(true);
    if (verbatim_.empty()) {
      add_fields(record);
    } else {
      const std::size_t cells = std::min(record.cells.size(), header_.size());
      const auto text = record.places[std::min(column_, cells - 1)];
      out().batch().verbatim.places.push_back(
          {place_of(text.begin), place_of(record.places[cells - 1].end),
           static_cast<std::uint32_t>(header_.size() - cells), text.is_quoted});
      keep_verbatim();
    }
    out().add_raw_document(record[column_], record.line);
  }

  void add_fields(const csv::Record& record) {
    std::vector<Field> fields(header_.size(), {"text"});
    for (std::size_t place = 0; place < header_.size(); ++place) {
      if (place == column_) continue;
      fields[place].name = keys_[place];
      JsonText(fields[place].json).key(keys_[place]);
      append_json_string(record[place], fields[place].json);
    }
    out().add_fields(std::move(fields));
  }

  // Where a byte of the row will be in the batch.
  std::size_t place_of(std::size_t byte) {
    return out().batch().verbatim.bytes.size() +
           verbatim_size(verbatim_, std::string_view(row_).substr(0, byte));
  }

  void keep_verbatim() {
    out().add_verbatim(verbatim_);
    Verbatim& kept = out().batch().verbatim;
    if (kept.header.empty()) kept.header = header_;
    kept.separator = splitter_->separator();
  }

  void end_input() override {
    if (header_.empty() && row_.empty()) {
      throw Failure("{}: is empty, so it has no column '{}'", out().source(), name_);
    }
    if (!splitter_->is_in_quotes()) return;
    throw Failure(
        "{}:{}: a quote opens a cell here and never closes; inside quotes, write a quote twice",
        out().source(), splitter_->record().line);
  }

  std::string name_;
  std::optional<csv::RecordSplitter> splitter_;
  Names header_;
  Names keys_;  // of its cells, in JSON
  std::size_t column_ = 0;
  std::string row_;  // its lines so far
  std::string verbatim_;
};

}  // namespace

std::unique_ptr<Parser> make_csv_texts_parser(const ParserSetup& setup) {
  return std::make_unique<CsvTextsParser>(setup);
}

}  // namespace tagline::core

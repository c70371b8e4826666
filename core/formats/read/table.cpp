// Tables: a record a line, with tabs between. `word` is raw text, and the other cells are values.
#include <algorithm>
#include <span>

#include "core/formats/read/column_layout.hpp"
#include "core/formats/read/parser.hpp"
#include "core/io/cells.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

class TableParser final : public Parser {
 public:
  explicit TableParser(const ParserSetup& setup)
      : Parser(setup, {}),
        layout_(setup, setup.options.columns.empty() ? Names{"word"} : setup.options.columns) {}

  void take(const Line& line) override {
    if (trimmed(line.text).empty()) return;
    split_at_tabs(line.text, cells_);
    for (auto& cell : cells_) cell = trimmed(cell);
    if (first_.line == 0) {
      const bool is_record = !is_header(line);
      first_ = {line.number, cells_.size(), is_record && has_further_cell()};
      if (!is_record) return;
    }
    if (const std::string fault = find_fault(); !fault.empty()) {
      malformed(line.number, fault);
      return;
    }
    out().add_raw_document(cells_[*layout_.word], line.number);
    std::vector<Column>& columns = out().batch().record_columns;
    std::size_t next = 0;
    for (const std::size_t place : layout_.places) {
      if (place == layout_.word) continue;
      if (next == columns.size()) columns.push_back({layout_.declared[place], {}});
      LayerData& data = columns[next++].data;
      data.symbols.push_back(data.dictionary.intern(cells_[place]));
    }
  }

 private:
  bool is_header(const Line& line) {
    if (cells_.size() > 1 && std::ranges::all_of(cells_, is_in_quotes)) {
      throw Failure("{}:{}: every cell is in quotes; save the file without them", out().source(),
                    line.number);
    }
    return layout_.places.size() > 1 && std::ranges::all_of(layout_.places, [&](auto place) {
             return place < cells_.size() &&
                    ascii_lower(cells_[place]) == ascii_lower(layout_.declared[place]);
           });
  }

  std::string find_fault() {
    if (const std::size_t needed = std::ranges::max(layout_.places) + 1; cells_.size() < needed) {
      return fmt::format("expected {} columns ({}), with tabs between, but found {}", needed,
                         join(layout_.declared), cells_.size());
    }
    for (const std::size_t place : layout_.places) {
      if (cells_[place].empty()) {
        return fmt::format("the column '{}' is empty", layout_.declared[place]);
      }
    }
    // A further column is in every row. A further cell in only some may be a stray tab's doing.
    if (first_.has_further_cell && cells_.size() <= layout_.declared.size()) {
      throw Failure("{}:{}: {}", out().source(), first_.line, too_many_cells(first_.cells));
    }
    return has_further_cell() && first_.cells <= layout_.declared.size()
               ? too_many_cells(cells_.size())
               : "";
  }

  bool has_further_cell() const {
    const std::size_t named = layout_.declared.size();
    return named > 1 && cells_.size() > named &&
           !std::ranges::all_of(std::span(cells_).subspan(named), &std::string_view::empty);
  }

  std::string too_many_cells(std::size_t count) const {
    return fmt::format(
        "this row has {} cells, where others have only the columns {} (give a second answer a row "
        "of its own; for notes, add the column '_')",
        count, join(layout_.declared));
  }

  struct FirstRow {
    std::uint64_t line = 0;
    std::size_t cells = 0;
    bool has_further_cell = false;
  };

  ColumnLayout layout_;
  Cells cells_;
  FirstRow first_;
};

}  // namespace

std::unique_ptr<Parser> make_table_parser(const ParserSetup& setup) {
  return std::make_unique<TableParser>(setup);
}

}  // namespace tagline::core

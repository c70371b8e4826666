#include "list_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <tagline/text/unicode.hpp>
#include <vector>

namespace tagline::gazetteer {
namespace {

// Matching takes time in proportion to an entry's length, and prose is no list.
constexpr std::size_t max_entry_bytes = 1000;

// Of white space, invisible characters and the ASCII characters in `also`.
std::string_view trim_end(std::string_view line, std::string_view also = {}) {
  while (!line.empty()) {
    const text::CodePoint last = *text::CodePoints(text::last_code_points(line, 1)).begin();
    if (last.category != text::Category::space && last.category != text::Category::invisible &&
        also.find(last.bytes) == std::string_view::npos) {
      break;
    }
    line.remove_suffix(last.bytes.size());
  }
  return line;
}

// Takes a cell off the front of `rest`, if it is wholly in quotes: `"Weird Al" Yankovic` is not.
std::optional<std::string> take_quoted_cell(std::string_view& rest, char separator) {
  if (!rest.starts_with('"')) return std::nullopt;
  std::string cell;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest.substr(at).starts_with(R"("")")) {
      ++at;
    } else if (rest[at] == '"') {
      const std::size_t end = std::min(rest.find(separator, at), rest.size());
      if (trim_end(rest.substr(at, end - at)).size() > 1) break;
      rest.remove_prefix(end);
      return cell;
    }
    cell += rest[at];
  }
  return std::nullopt;
}

std::vector<std::string> cells_of(std::string_view rest, char separator) {
  std::vector<std::string> cells;
  for (;; rest.remove_prefix(1)) {
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    if (const auto quoted = take_quoted_cell(rest, separator)) {
      cells.emplace_back(trim_end(*quoted));
    } else {
      const std::string_view cell = rest.substr(0, rest.find(separator));
      cells.emplace_back(trim_end(cell));
      rest.remove_prefix(cell.size());
    }
    if (rest.empty()) return cells;
  }
}

// The first of tab, semicolon and comma that stands outside quotes.
char separator_of(std::string_view row) {
  for (const char separator : {'\t', ';', ','}) {
    bool is_quoted = false;
    for (const char c : row) {
      is_quoted = is_quoted != (c == '"');
      if (c == separator && !is_quoted) return separator;
    }
  }
  return '\t';
}

std::string folded(std::string_view name) {
  std::string result;
  text::fold_case(name, {}, result);
  return result;
}

bool is_csv(std::string_view path) { return path.ends_with(".csv") || path.ends_with(".csv.gz"); }

bool has_odd_quotes(std::string_view line) { return std::ranges::count(line, '"') % 2 == 1; }

// Whether a quoted cell is still open at the end of a row's first line.
bool runs_on(std::string_view line) {
  const auto is_open = [](const std::string& cell) { return cell.starts_with('"'); };
  return has_odd_quotes(line) && std::ranges::any_of(cells_of(line, separator_of(line)), is_open);
}

class RowParser {
 public:
  RowParser(const Path& path, const ListFormat& format)
      : path_(path.name),
        is_table_(format.column || is_csv(path_)),
        awaits_header_(format.has_header) {
    if (!format.column) return;
    const std::string& column = *format.column;
    std::size_t number = 0;
    const char* end = std::from_chars(column.data(), column.data() + column.size(), number).ptr;
    if (number > 0 && end == column.data() + column.size()) {
      column_ = number - 1;
    } else {
      column_name_ = column;
      awaits_header_ = true;
    }
  }

  // Empty if the line has no entry.
  std::string entry_of(std::string_view line, std::uint64_t number) {
    const std::string_view row = trim_end(line, ",;");
    if (row.empty()) return {};
    // In a plain list a comma belongs to its entry, as in "Washington, D.C.".
    if (!separator_ || awaits_header_) separator_ = is_table_ ? separator_of(line) : '\t';
    std::vector<std::string> cells = cells_of(row, *separator_);
    if (awaits_header_) {
      look_for_header(cells);
      return {};
    }
    if (!column_) std::erase(cells, "");
    if (!column_ && cells.size() > 1) {
      throw Error(
          fmt::format("{}:{}: expected one entry but found {} columns; set 'column' to the "
                      "number or name of the one to read",
                      path_, number, cells.size()));
    }
    if (column_.value_or(0) >= cells.size()) return {};
    std::string& entry = cells[column_.value_or(0)];
    if (entry.size() > max_entry_bytes) {
      throw Error(
          fmt::format("{}:{}: an entry of {} bytes is over the limit of {}; put one entry "
                      "on each line",
                      path_, number, entry.size(), max_entry_bytes));
    }
    return std::move(entry);
  }

  void finish() const {
    if (!awaits_header_ || !column_name_ || !separator_) return;
    throw Error(
        fmt::format("{}: no row names a column '{}'; set 'column' to a name in the header "
                    "row, or to a number from 1",
                    path_, *column_name_));
  }

 private:
  // A header that is found by a name in it may have a title above it.
  void look_for_header(const std::vector<std::string>& cells) {
    if (column_name_) {
      const auto found = std::ranges::find(cells, folded(*column_name_), folded);
      if (found == cells.end()) return;
      column_ = found - cells.begin();
    }
    awaits_header_ = false;
  }

  std::string_view path_;
  bool is_table_;
  bool awaits_header_;
  std::optional<std::size_t> column_;
  std::optional<std::string> column_name_;
  std::optional<char> separator_;
};

}  // namespace

void read_list(const Host& host, const Path& path, const ListFormat& format,
               const std::function<void(std::string_view)>& take) {
  RowParser parser(path, format);
  std::string row;  // in CSV it may take several lines
  std::uint64_t first_line = 0;
  host.read_lines(path, [&](std::string_view line, std::uint64_t number) {
    const bool begins_row = row.empty();
    if (begins_row) first_line = number;
    row.append(begins_row ? "" : " ").append(line);
    if (begins_row ? is_csv(path.name) && runs_on(line) : !has_odd_quotes(line)) return;
    if (const std::string entry = parser.entry_of(row, first_line); !entry.empty()) take(entry);
    row.clear();
  });
  if (!row.empty()) {
    throw Error(
        fmt::format("{}:{}: a quoted cell never ends; close its quote", path.name, first_line));
  }
  parser.finish();
}

}  // namespace tagline::gazetteer

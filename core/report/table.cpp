#include "core/report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/formats/write/display.hpp"

namespace tagline::core::report {
namespace {

using Escaper = std::string (*)(const std::string&);

std::string as_plain(const std::string& text) {
  std::string plain;
  escape_controls(text, plain);
  return plain;
}

// A spreadsheet runs a cell that begins as a formula does, even in quotes.
std::string as_csv(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string as_markdown(const std::string& text) {
  std::string cell;
  for (const char byte : as_plain(text)) {
    if (std::string_view("\\`*_[]<>|&~$").find(byte) != std::string_view::npos) cell += '\\';
    cell += byte;
  }
  return cell;
}

std::string as_latex(const std::string& text) {
  // A row that began with [ or * would be read as part of the \\ before it.
  static const std::map<char, std::string_view> spellings{{'\\', "\\textbackslash{}"},
                                                          {'~', "\\textasciitilde{}"},
                                                          {'^', "\\textasciicircum{}"},
                                                          {'<', "\\textless{}"},
                                                          {'>', "\\textgreater{}"},
                                                          {'|', "\\textbar{}"},
                                                          {'[', "{[}"},
                                                          {'*', "{*}"}};
  std::string cell;
  for (const char& byte : as_plain(text)) {
    if (std::string_view("&%$#_{}").find(byte) != std::string_view::npos) cell += '\\';
    const auto found = spellings.find(byte);
    cell += found != spellings.end() ? found->second : std::string_view(&byte, 1);
  }
  return cell;
}

// The header, then the rows.
std::vector<Names> escaped(const Table& table, Escaper escape) {
  std::vector<Names> rows{table.header};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  for (Names& row : rows) {
    const std::size_t count = &row == rows.data() ? row.size() : table.text_columns;
    for (std::size_t column = 0; column < count; ++column) row[column] = escape(row[column]);
  }
  return rows;
}

// fmt knows how wide characters are, but tells only by its padding.
std::size_t width_of(const std::string& text) {
  return 2 * text.size() - fmt::formatted_size("{:<{}}", text, text.size());
}

// Pads the cells of each column to one width.
std::vector<Names> aligned(const Table& table, Escaper escape) {
  std::vector<Names> rows = escaped(table, escape);
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    std::size_t width = 0;
    for (const Names& row : rows) width = std::max(width, width_of(row[column]));
    for (Names& row : rows) {
      std::string& cell = row[column];
      cell.insert(column < table.text_columns ? cell.size() : 0, width - width_of(cell), ' ');
    }
  }
  return rows;
}

}  // namespace

Names csv_lines(const Table& table) {
  return transformed(escaped(table, as_csv), [](const Names& row) { return join(row, ","); });
}

std::string to_csv(const Table& table) { return join(csv_lines(table), "\n") + "\n"; }

std::string to_terminal(const Table& table) {
  std::string text;
  for (const Names& row : aligned(table, as_plain)) {
    text += join(row, "  ");
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string to_markdown(const Table& table) {
  std::vector<Names> rows = aligned(table, as_markdown);
  Names rule;
  for (const auto& title : rows[0]) {
    rule.emplace_back(std::max<std::size_t>(width_of(title), 2), '-');
    if (rule.size() > table.text_columns) rule.back().back() = ':';
  }
  rows.insert(rows.begin() + 1, rule);
  std::string text;
  for (const Names& row : rows) text += fmt::format("| {} |\n", join(row, " | "));
  return text;
}

std::string to_latex(const Table& table) {
  std::string text =
      fmt::format("% Needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{}{}}}\n\\toprule\n",
                  std::string(table.text_columns, 'l'),
                  std::string(table.header.size() - table.text_columns, 'r'));
  const std::vector<Names> rows = aligned(table, as_latex);
  for (const Names& row : rows) {
    text += join(row, " & ") + (&row == rows.data() ? " \\\\\n\\midrule\n" : " \\\\\n");
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

std::string to_html(const Table& table) {
  const std::vector<Names> rows =
      escaped(table, [](const std::string& cell) { return html(cell); });
  std::string text = R"(<div class="scroll"><table>)";
  for (const Names& row : rows) {
    text += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool is_text = column < table.text_columns;
      text += fmt::format(
          fmt::runtime(is_text ? R"(<{0} class="text"><bdi>{1}</bdi></{0}>)" : "<{0}>{1}</{0}>"),
          &row == rows.data() ? "th" : "td", row[column]);
    }
    text += "</tr>\n";
  }
  return text + "</table></div>\n";
}

std::string html(std::string_view text) {
  constexpr std::size_t max_bytes = 300;
  std::string out;
  escape_html(text.substr(0, max_bytes), out);
  return text.size() > max_bytes ? out + "…" : out;
}

}  // namespace tagline::core::report

#include "core/data/column_names.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <tagline/labels/spellings.hpp>

#include "core/formats/read/usual_row.hpp"
#include "core/formats/usual_names.hpp"
#include "core/io/cells.hpp"
#include "core/io/line_source.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

constexpr std::size_t rows_to_sample = 2000;

// The first rows of a file.
struct Sample {
  std::vector<Names> rows;
  std::uint64_t first_line = 0;
  std::size_t width = 0;  // the usual number of cells
  bool has_tabs = false;

  std::vector<std::string_view> column(std::size_t place) const {
    std::vector<std::string_view> cells;
    for (const Names& row : rows) {
      if (row.size() == width) cells.emplace_back(row[place]);
    }
    return cells;
  }
};

Sample read_sample(const std::string& path, const ReadOptions& options) {
  LineSource source(
      path,
      {.encoding = options.encoding,
       .encoding_advice = "name the file's encoding with --encoding ('encoding:' in a data entry)",
       .keeps_damaged_lines = options.skip_malformed});
  Sample sample;
  std::map<std::size_t, std::size_t> widths;
  Cells cells;
  for (Line line; sample.rows.size() < rows_to_sample && source.next(line);) {
    const std::string_view text = trimmed(line.text);
    if (text.empty() || line.is_damaged) continue;
    if (text.starts_with("# ") || text.starts_with("-DOCSTART-")) continue;
    const bool uses_tabs = options.format == Format::table || text.find('\t') != text.npos;
    uses_tabs ? split_at_tabs(text, cells) : split_at_blanks(text, cells);
    sample.has_tabs = sample.has_tabs || uses_tabs;
    if (sample.rows.empty()) sample.first_line = line.number;
    Names& row = sample.rows.emplace_back();
    for (const auto cell : cells) row.emplace_back(trimmed(cell));
    if (++widths[row.size()] > widths[sample.width]) sample.width = row.size();
  }
  return sample;
}

// Empty unless the row is a header. A column that is not needed keeps its own name.
Names names_in_header(const Names& row, const Names& needed) {
  const Names names = columns_of_header(row, needed);
  const auto is_known = [&](const std::string& name) {
    return contains(needed, name) || is_usual_column_name(name);
  };
  return contains(names, "word") && std::ranges::count_if(names, is_known) > 1 ? names : Names{};
}

// Why the first column may not be the word, or the last the label; or "".
std::string doubt_about(const Sample& sample, const DataSpec& spec, Format format) {
  const auto first = sample.column(0);
  const auto last = sample.column(sample.width - 1);
  const auto are_numbers = [](const auto& cells) {
    return 10 * std::ranges::count_if(cells, is_number) > 9 * std::ssize(cells);
  };
  if (format == Format::table) return "it has more columns than are needed";
  if (are_numbers(first)) return "the first holds numbers, not words";
  if (spec.has_spans && labels::are_prefixed_tags(last)) return "";
  if (are_numbers(last)) return "the last holds numbers, not labels";
  for (std::size_t place = 1; place + 1 < sample.width; ++place) {
    if (spec.has_spans && labels::are_prefixed_tags(sample.column(place))) {
      return fmt::format("the span tags are in column {}, not the last", place + 1);
    }
  }
  if (std::set(last.begin(), last.end()).size() == 1 && last[0] != "O") {
    return "the last is the same in every row of the usual width";
  }
  const auto rows =
      transformed(sample.rows, [](const Names& row) { return Cells(row.begin(), row.end()); });
  if (!sample.has_tabs && may_be_one_label(rows, sample.width - 2)) {
    return "the last two may be one label with a space in it";
  }
  return "";
}

// Whether a column holds spans that nest with those of the one before it: the two share most types,
// unlike chunks and entities, and they mostly differ, unlike gold and guesses.
bool is_further_level(const Sample& sample, std::size_t place) {
  const auto before = sample.column(place - 1);
  const auto own = sample.column(place);
  if (!labels::are_prefixed_tags(before) || !std::ranges::all_of(own, labels::is_span_tag))
    return false;
  std::set<std::string_view> types;
  for (const auto tag : before) types.insert(tag.substr(1));
  std::size_t tagged = 0;
  std::size_t nested = 0;
  for (std::size_t row = 0; row < own.size(); ++row) {
    if (own[row] == "O") continue;
    ++tagged;
    const bool differs = own[row].substr(1) != before[row].substr(1);
    nested += differs && before[row] != "O" && types.contains(own[row].substr(1)) ? 1 : 0;
  }
  return 3 * nested >= tagged;
}

}  // namespace

void name_columns(const DataSpec& spec, const std::string& path, ReadOptions& options) {
  Names needed{"word"};
  for (const Names& names : {spec.inputs, spec.gold}) {
    for (const auto& name : names) {
      if (!contains(needed, name)) needed.push_back(name);
    }
  }
  const auto refusal = [&](std::string_view why) {
    return Failure(
        "{}: cannot tell which column is which: {}; name them in order, with _ for any to skip, as "
        "in --columns {} or 'columns: [{}]'. If words or labels hold spaces, put tabs between the "
        "columns",
        path, why, join(needed, ","), join(needed));
  };
  if (options.format == Format::slash) {
    options.columns = needed;
    return;
  }
  if (!std::filesystem::is_regular_file(path)) throw refusal("a pipe cannot be read twice");
  Sample sample = read_sample(path, options);
  options.columns = needed;
  if (sample.rows.empty()) return;
  if (const Names names = names_in_header(sample.rows[0], needed); !names.empty()) {
    options.columns = names;
    // The reader must see a header that numbers sentences, to check that blank lines do so too.
    const bool is_left =
        options.format == Format::conll && std::ranges::any_of(names, names_sentences);
    options.has_header = options.has_header || (sample.first_line == 1 && !is_left);
    return;
  }
  if (options.has_header) sample.rows.erase(sample.rows.begin());
  if (sample.rows.size() - sample.column(0).size() > 2 + sample.rows.size() / 10) {
    throw refusal("its rows differ in their number of cells");
  }
  // With too few, the reader names the line.
  if (sample.width <= needed.size() || sample.rows.empty()) return;
  if (needed.size() > 2) {
    throw refusal(fmt::format("it has {}, and {} are needed", sample.width, needed.size()));
  }
  // Whether they are levels of one layer, only the user can say.
  if (spec.has_spans && is_further_level(sample, sample.width - 1) &&
      labels::are_prefixed_tags(sample.column(sample.width - 1))) {
    throw refusal(
        fmt::format("the last two may be levels of nested spans, and if so both are to be named {}",
                    needed[1]));
  }
  if (const auto why = doubt_about(sample, spec, options.format); !why.empty()) throw refusal(why);
  options.columns.insert(options.columns.begin() + 1, sample.width - needed.size(), "_");
}

}  // namespace tagline::core

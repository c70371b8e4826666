#include "core/formats/read/csv/records.hpp"

#include <algorithm>
#include <map>

#include "core/io/strings.hpp"

namespace tagline::core::csv {

std::size_t Record::filled_count() const {
  return std::ranges::count_if(cells, [](const auto& cell) { return !trimmed(cell).empty(); });
}

bool RecordSplitter::add(std::string_view line, std::uint64_t number) {
  if (is_in_quotes_) {
    record_.cells.back() += '\n';
    ++record_.line_count;
    ++size_;
  } else {
    record_.cells.clear();
    record_.places.clear();
    size_ = 0;
    record_.line = number;
    record_.line_count = 1;
    record_.has_stray_quote = false;
  }
  size_ += line.size();
  for (bool has_more = true; has_more;) {
    if (!is_in_quotes_) {
      record_.cells.emplace_back();
      const std::size_t start = line.find_first_not_of(' ');
      is_in_quotes_ = heeds_quotes_ && start != std::string_view::npos && line[start] == '"';
      if (is_in_quotes_) line.remove_prefix(start + 1);
      record_.places.push_back({size_ - line.size(), 0, is_in_quotes_});
    }
    const bool is_quoted = is_in_quotes_;
    if (is_quoted) read_quoted(line);
    if (is_in_quotes_) return false;
    has_more = line.find(separator_) != std::string_view::npos;
    const std::string_view bare = take_until(line, separator_);
    record_.places.back().end = size_ - line.size() - (has_more ? 1 : 0);
    if (!is_quoted) {
      const std::string_view cell = trimmed(bare).empty() ? bare : trimmed(bare);
      record_.cells.back() = cell;
      record_.places.back().begin += cell.data() - bare.data();
    } else if (!trimmed(bare).empty()) {
      record_.has_stray_quote = true;
    }
  }
  return true;
}

void RecordSplitter::add_literally(std::string_view line, std::uint64_t number) {
  is_in_quotes_ = heeds_quotes_ = false;
  add(line, number);
  heeds_quotes_ = true;
}

void RecordSplitter::read_quoted(std::string_view& rest) {
  while (is_in_quotes_ && !rest.empty()) {
    const bool has_quote = rest.find('"') != std::string_view::npos;
    record_.cells.back().append(take_until(rest, '"'));
    if (!has_quote) return;
    is_in_quotes_ = rest.starts_with('"');
    if (!is_in_quotes_) return;
    record_.cells.back() += '"';
    rest.remove_prefix(1);
  }
}

std::optional<char> declared_separator(std::string_view line) {
  const std::string start = ascii_lower(line.substr(0, 7));
  const std::size_t at = start.starts_with('"') ? 1 : 0;
  const bool declares = start.size() > at + 4 && start.substr(at, 4) == "sep=" &&
                        static_cast<unsigned char>(line[at + 4]) < 0x80;
  return declares ? std::optional(line[at + 4]) : std::nullopt;
}

void Sample::add(std::string_view line, std::uint64_t number) {
  if (const auto declared = declared_separator(line); declared && number == 1) {
    declared_ = *declared;
  } else {
    lines_.emplace_back(line, number);
  }
}

char Sample::separator() const {
  if (declared_ != '\0') return declared_;
  char best = ',';
  std::size_t most = 0;
  for (const char separator : {'\t', ';', ','}) {
    RecordSplitter splitter(separator);
    std::map<std::size_t, std::size_t> widths;
    std::size_t filled = 0;
    for (const Record& record : records(splitter)) {
      if (record.filled_count() == 0) continue;
      ++filled;
      if (record.cells.size() > 1 && !record.has_stray_quote) ++widths[record.cells.size()];
    }
    for (const auto& [width, count] : widths) {
      if (count <= most || 3 * count <= filled) continue;
      most = count;
      best = separator;
    }
  }
  return best;
}

std::vector<Record> Sample::records(RecordSplitter& splitter) const {
  std::vector<Record> all;
  for (const auto& [line, number] : lines_) {
    if (splitter.add(line, number)) all.push_back(splitter.record());
  }
  return all;
}

}  // namespace tagline::core::csv

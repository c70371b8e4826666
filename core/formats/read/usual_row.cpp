#include "core/formats/read/usual_row.hpp"

#include <algorithm>
#include <map>
#include <tagline/labels/spellings.hpp>

#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

std::size_t usual_width(const std::vector<Cells>& rows, std::size_t named) {
  std::map<std::size_t, std::size_t> counts;
  for (const Cells& row : rows) {
    if (row.size() >= named) ++counts[row.size()];
  }
  std::size_t most = 0;
  for (const auto& [width, count] : counts) most = std::max(most, count);
  const auto usual =
      std::ranges::find_if(counts, [&](const auto& width) { return 4 * width.second >= most; });
  return usual != counts.end() ? usual->first : named;
}

bool may_end_a_type(std::string_view tag, std::string_view next) {
  const bool has_letter =
      std::ranges::any_of(next, [](unsigned char byte) { return byte >= 'A' && byte != '_'; });
  return tag != "O" && labels::is_span_tag(tag) && !labels::is_span_tag(next) && has_letter;
}

// Tags are mostly in capitals, or hold digits or marks.
bool is_ordinary_word(std::string_view cell) {
  const auto is_small = [](unsigned char byte) { return byte >= 'a' && byte <= 'z'; };
  const auto is_letter = [&](unsigned char byte) { return is_small(byte | 0x20) || byte >= 0x80; };
  return cell.size() > 1 && std::ranges::all_of(cell, is_letter) &&
         std::ranges::any_of(cell, is_small);
}

}  // namespace

bool may_be_one_label(const std::vector<Cells>& rows, std::size_t place) {
  std::size_t lemmas = 0;
  for (const Cells& row : rows) {
    if (row.size() <= place + 1) continue;
    if (!is_ordinary_word(row[place]) || !is_ordinary_word(row[place + 1])) return false;
    const auto begins_alike = [&](std::string_view cell) {
      return ascii_lower(cell.substr(0, 2)) == ascii_lower(row[0].substr(0, 2));
    };
    lemmas += begins_alike(row[place]) || begins_alike(row[place + 1]) ? 1 : 0;
  }
  return 2 * lemmas < rows.size();
}

UsualRow::UsualRow(const std::vector<Cells>& rows, std::size_t named, bool are_last)
    : width_(usual_width(rows, named)) {
  const std::size_t label = are_last ? width_ - named : named - 1;
  bool are_all_cut = label + 1 < width_;
  for (const Cells& row : rows) {
    if (row.size() != width_) continue;
    labels_.emplace(row[label]);
    labels_.emplace(row.back());
    are_all_cut = are_all_cut && may_end_a_type(row[label], row[label + 1]);
  }
  may_have_spaces_in_types_ =
      (are_all_cut && !labels_.empty()) ||
      (!are_last && label > 0 && label + 1 < width_ && may_be_one_label(rows, label));
}

bool UsualRow::is_label(std::string_view cell) const {
  return labels::is_span_tag(cell) || labels_.contains(cell);
}

}  // namespace tagline::core

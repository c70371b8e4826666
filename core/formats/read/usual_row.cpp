#include "core/formats/read/usual_row.hpp"

#include <algorithm>
#include <map>
#include <tagline/labels/spellings.hpp>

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

}  // namespace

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
  may_have_spaces_in_types_ = are_all_cut && !labels_.empty();
}

bool UsualRow::is_label(std::string_view cell) const {
  return labels::is_span_tag(cell) || labels_.contains(cell);
}

}  // namespace tagline::core

#include <algorithm>
#include <numeric>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/weights/rare_rows.hpp>

namespace tagline::learn {

RareRows::RareRows(const Examples& examples, const RowLists& gold)
    : first_row_(examples.first_rare_row()) {
  // The units of each row, by a counting sort.
  const std::vector<std::uint32_t> counts = examples.counts();
  const auto rare = std::span(counts).first(examples.rows()).subspan(first_row_);
  std::vector<std::size_t> ends(rare.size() + 1);
  std::inclusive_scan(rare.begin(), rare.end(), ends.begin() + 1, std::plus(), std::size_t{0});
  std::vector<std::uint32_t> users(ends.back());
  Instance instance;
  for (const Indices units : sequences_of(examples.view())) {
    examples.read(units, instance);
    for (const auto unit : units) {
      for (const auto row : instance.observations[unit - units.first()]) {
        if (row >= first_row_) users[ends[row - first_row_]++] = unit;
      }
    }
  }

  std::vector<std::size_t> last_row(examples.label_count(), rare.size());
  starts_.push_back(0);
  for (std::size_t row = 0; row < rare.size(); ++row) {
    for (const auto unit : std::span(users).subspan(ends[row] - rare[row], rare[row])) {
      for (const auto column : gold[unit]) {
        if (std::exchange(last_row[column], row) != row) cells_.push_back({column, 0});
      }
    }
    starts_.push_back(cells_.size());
  }
}

}  // namespace tagline::learn
